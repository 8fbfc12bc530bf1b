<!-- @component A list of any length. Rows have one height, and only those in view exist. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';

  interface Props {
    items: Item[];
    label: string;
    rowHeight: number;
    row: Snippet<[Item]>;
    /** How far it is scrolled. */
    top?: number;
    /** Called when the last rows come near. */
    onend?: () => void;
  }

  let { items, label, rowHeight, row, top = $bindable(0), onend }: Props = $props();

  const SPARE_ROWS = 12;

  let height = $state(0);
  const first = $derived(Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS));
  const shown = $derived(items.slice(first, first + Math.ceil(height / rowHeight) + 2 * SPARE_ROWS));

  $effect(() => {
    if (first + shown.length >= items.length) onend?.();
  });
</script>

<div
  class="frame paper"
  style:max-height="{items.length * rowHeight + 2}px"
  style:min-height="{Math.min(items.length, 3.5) * rowHeight + 2}px"
>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard has to be able to scroll it) -->
  <div
    class="view"
    role="region"
    aria-label={label}
    tabindex="0"
    bind:clientHeight={height}
    onscroll={(event) => (top = event.currentTarget.scrollTop)}
  >
    <ul style:height="{items.length * rowHeight}px">
      {#each shown as item, offset (first + offset)}
        <li
          style:top="{(first + offset) * rowHeight}px"
          style:height="{rowHeight}px"
          aria-posinset={first + offset + 1}
          aria-setsize={items.length}
        >
          {@render row(item)}
        </li>
      {/each}
    </ul>
  </div>
</div>

<style>
  .frame {
    position: relative;
    flex: 1;
  }

  .view {
    position: absolute;
    inset: 0;
    overflow: hidden auto;
    border-radius: inherit;
  }

  ul {
    position: relative;
  }

  li {
    position: absolute;
    inset-inline: 0;
    overflow: hidden;
    box-shadow: 0 1px var(--line);
  }
</style>
