<!-- @component One of a few options, each explained. They are buttons, since an arrow key must not change a setting. -->
<script lang="ts" generics="Option extends string">
  import { strings } from '../strings';
  import type { Words } from '../strings/policy';
  import Pill from './Pill.svelte';

  interface Props {
    label: string;
    options: Option[];
    words: Record<Option, Words>;
    chosen: Option;
    recommended: Option;
    onchoose: (option: Option) => void;
  }

  const { label, options, words, chosen, recommended, onchoose }: Props = $props();
</script>

<div role="group" aria-label={label}>
  {#each options as option (option)}
    {const [title, detail] = $derived(words[option])}
    <button type="button" aria-pressed={option === chosen} onclick={() => onchoose(option)}>
      <i></i>
      <span class="beside">
        <b>{title}</b>
        {#if option === recommended}<Pill tone="good" text={strings.policy.recommended} />{/if}
      </span>
      <span class="detail muted small">{detail}</span>
    </button>
  {/each}
</div>

<style>
  button {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 1px 12px;
    width: 100%;
    padding: 11px 14px;
    border: 0;
    background: none;
    outline-offset: -3px;
    text-align: start;
  }

  button + button {
    border-top: 1px solid var(--line);
  }

  [aria-pressed='true'] {
    background: var(--accent-fill);
  }

  i {
    grid-row: span 2;
    width: 16px;
    height: 16px;
    border: 1.5px solid var(--edge);
    border-radius: 50%;
  }

  [aria-pressed='true'] i {
    border: 5px solid var(--accent);
    background: var(--on-fill);
  }

  b {
    font-weight: 600;
  }
</style>
