<!-- @component A labelled text field, with its hint and what is wrong with it. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import Note from './Note.svelte';

  interface Props extends HTMLInputAttributes {
    label: string;
    value: string;
    hint?: string;
    problem?: string;
  }

  let { label, value = $bindable(), hint, problem, ...rest }: Props = $props();
  const id = $props.id();
</script>

<div>
  <label for={id}>{label}</label>
  <input
    {id}
    dir="auto"
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    aria-invalid={Boolean(problem)}
    aria-describedby="{id}-about"
    bind:value
    {...rest}
  />
  <div id="{id}-about">
    {#if problem}<Note role="alert" tone="danger" text={problem} />{/if}
    {#if hint}<p class="muted small">{hint}</p>{/if}
  </div>
</div>

<style>
  div {
    display: grid;
    align-content: start;
    gap: 4px;
  }

  label {
    font-weight: 550;
  }
</style>
