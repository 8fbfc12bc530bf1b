<!-- @component One line of a card: a name, a line about it, and its controls. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Inert from './Inert.svelte';

  interface Props {
    title: string;
    detail?: string;
    /** It is what a link led to. */
    marked?: boolean;
    lead?: Snippet;
    children?: Snippet;
    below?: Snippet;
  }

  const { title, detail, marked = false, lead, children, below }: Props = $props();
</script>

<div class={['row', { marked }]} {@attach (row) => void (marked && row.scrollIntoView({ block: 'center' }))}>
  {@render lead?.()}
  <div class="words">
    <p class="title"><Inert text={title} /></p>
    {#if detail}<p class="muted small"><Inert text={detail} /></p>{/if}
  </div>
  {#if children}<div class="beside">{@render children()}</div>{/if}
  {#if below}<div class="below stack">{@render below()}</div>{/if}
</div>

<style>
  .row {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 12px;
    min-height: 52px;
    padding: 9px 14px;
  }

  .marked {
    background: var(--accent-fill);
  }

  .words {
    flex: 1 1 140px;
    min-width: 0;
  }

  .title {
    font-weight: 550;
  }

  .below {
    flex-basis: 100%;
    gap: 6px;
    min-width: 0;
    margin-bottom: 3px;
  }

  .below:not(:has(*)) {
    display: none;
  }
</style>
