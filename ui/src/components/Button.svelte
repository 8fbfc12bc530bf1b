<!-- @component A button. One that is `guarded` answers to a click and to Space, but never to Return. -->
<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';

  interface Props extends HTMLButtonAttributes {
    look?: 'plain' | 'primary' | 'danger' | 'quiet';
    small?: boolean;
    guarded?: boolean;
    /** Like `disabled`, except that the button keeps its place in the tab order, and the focus. */
    asleep?: boolean;
    /** The button sleeps until a promise that this returns has settled. */
    onpress?: () => unknown;
  }

  const {
    look = 'plain',
    small = false,
    guarded = false,
    asleep = false,
    onpress,
    children,
    ...rest
  }: Props = $props();

  let busy = $state(false);

  async function onclick(event: MouseEvent) {
    if (asleep || busy) return event.preventDefault();
    // The second half of a double click would land on whatever the first half brought up.
    const work = look === 'quiet' || event.detail < 2 ? onpress?.() : undefined;
    if (!(work instanceof Promise)) return;
    busy = true;
    await work.finally(() => (busy = false));
  }
</script>

<button
  type="button"
  class={[look, { compact: small }]}
  aria-disabled={asleep || busy}
  onkeydown={(event) => {
    if (guarded && event.key === 'Enter') event.preventDefault();
  }}
  {onclick}
  {...rest}
>
  {@render children?.()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 5px;
    min-width: 84px;
    min-height: 32px;
    padding: 0 14px;
    border: 1px solid var(--edge);
    border-radius: 8px;
    background: var(--paper);
    box-shadow: var(--shadow);
    font-weight: 550;
    white-space: nowrap;
    transition: opacity 0.15s;
  }

  .primary,
  .danger {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-fill);
  }

  .danger {
    background: var(--danger);
  }

  .compact {
    min-width: 0;
    min-height: 28px;
    padding: 0 11px;
    border-radius: 7px;
  }

  .quiet {
    min-width: 24px;
    min-height: 24px;
    padding: 0 5px;
    border: 0;
    border-radius: 6px;
    background: none;
    box-shadow: none;
    color: var(--link);
    font-weight: 500;
  }

  [aria-disabled='true'] {
    opacity: 0.45;
  }

  [aria-disabled='false']:hover {
    background-image: linear-gradient(rgb(128 140 160 / 14%) 0 0);
  }

  [aria-disabled='false']:active {
    background-image: linear-gradient(rgb(0 0 0 / 14%) 0 0);
  }
</style>
