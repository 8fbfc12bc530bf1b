<!-- @component A page's column: its heading, and what scrolls under it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    lead?: string;
    /** Its content takes the height that is left, and scrolls by itself. */
    fills?: boolean;
    /** It holds one question, in a narrower column. */
    narrow?: boolean;
    aside?: Snippet;
    children: Snippet;
  }

  const { title, lead, fills = false, narrow = false, aside, children }: Props = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard has to be able to scroll it) -->
<div class="view" role="region" aria-label={title} tabindex="0">
  <div class={['column', { fills, narrow }]}>
    <div class="head beside">
      <div>
        <h1 tabindex="-1" {@attach (heading) => heading.focus({ preventScroll: true })}>{title}</h1>
        {#if lead}<p class="muted">{lead}</p>{/if}
      </div>
      {@render aside?.()}
    </div>
    {@render children()}
  </div>
</div>

<style>
  .view {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
  }

  .column {
    display: flex;
    flex-direction: column;
    gap: 20px;
    max-width: 760px;
    margin-inline: auto;
    padding: 26px clamp(16px, 3.5vw, 32px);
  }

  .narrow {
    max-width: 600px;
    padding-top: clamp(20px, 8vh, 80px);
  }

  .fills {
    gap: 14px;
    min-height: 100%;
  }

  .head > div {
    flex: 1 1 220px;
  }

  h1 {
    font-size: 1.65rem;
  }

  p {
    margin-top: 5px;
  }
</style>
