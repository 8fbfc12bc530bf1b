<!-- @component Where to look for Bridge. -->
<script lang="ts">
  import Field from '../components/Field.svelte';
  import Note from '../components/Note.svelte';
  import { strings } from '../strings';
  import type { Finder } from './finder.svelte';

  const { finder = $bindable() }: { finder: Finder } = $props();
  const words = strings.wizard.find;
</script>

<div>
  <Field label={words.host} bind:value={finder.host} />
  <Field label={words.imap} inputmode="numeric" bind:value={finder.imap} />
  <Field label={words.smtp} inputmode="numeric" bind:value={finder.smtp} />
</div>
{#if finder.problem}<Note role="status" tone="warning" text={finder.problem} />{/if}

<style>
  div {
    display: grid;
    grid-template-columns: 2fr 1fr 1fr;
    gap: 10px;
  }
</style>
