<!-- @component Fills the room that is left and scrolls. Scroll bars may hide, so it says when there is more. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { strings } from '../strings';
  import Icon from './Icon.svelte';

  const { label, children }: { label: string; children: Snippet } = $props();

  /** The padding at the end, which is not worth scrolling for. */
  const SLACK = 20;

  let top = $state(0);
  let height = $state(0);
  let contentHeight = $state(0);
</script>

<div class="frame">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard has to be able to scroll it) -->
  <div
    class="view"
    role="region"
    aria-label={label}
    tabindex="0"
    bind:clientHeight={height}
    onscroll={(event) => (top = event.currentTarget.scrollTop)}
  >
    <div class="content" bind:clientHeight={contentHeight}>{@render children()}</div>
  </div>
  {#if contentHeight - top - height > SLACK}
    <p class="more" aria-hidden="true">{strings.request.more}<Icon name="down" /></p>
  {/if}
</div>

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  .view {
    position: absolute;
    inset: 0;
    overflow: hidden auto;
  }

  .content {
    display: flex;
    flex-direction: column;
    gap: 12px;
    min-height: 100%;
    padding: 14px var(--gutter) 16px;
  }

  .more {
    position: absolute;
    bottom: 8px;
    left: 50%;
    display: flex;
    gap: 4px;
    padding: 3px 9px 3px 12px;
    border-radius: 99px;
    background: var(--text);
    color: var(--window);
    font-size: var(--small);
    font-weight: 550;
    transform: translateX(-50%);
    pointer-events: none;
  }
</style>
