<!-- @component Asks for the passphrase, or says that the system will ask. -->
<script lang="ts">
  import { strings } from '../strings';
  import Button from './Button.svelte';
  import Note from './Note.svelte';
  import type { Presence } from './presence.svelte';

  const { presence = $bindable() }: { presence: Presence } = $props();
  const problemId = $props.id();
</script>

{#if presence.method === 'passphrase'}
  <input
    type="password"
    autocomplete="off"
    placeholder={strings.proof.passphrase}
    aria-label={strings.proof.passphrase}
    aria-invalid={presence.problem !== ''}
    aria-describedby={problemId}
    bind:value={presence.passphrase}
    bind:this={presence.field}
  />
{:else if presence.method === 'system'}
  <div>
    <Note icon="shield" text={strings.proof.system} />
    {#if presence.hasPassphrase}
      <Button look="quiet" onpress={() => (presence.prefersPassphrase = true)}>{strings.proof.usePassphrase}</Button>
    {/if}
  </div>
{/if}
{#if presence.problem}<Note id={problemId} role="alert" tone="danger" text={presence.problem} />{/if}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
  }
</style>
