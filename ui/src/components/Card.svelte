<!-- @component A titled group of rows. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, aside, children }: { title?: string; aside?: Snippet; children: Snippet } = $props();
</script>

<section>
  {#if title}
    <div class="head beside">
      <h2 dir="auto">{title}</h2>
      {@render aside?.()}
    </div>
  {/if}
  <div class="rows paper">{@render children()}</div>
</section>

<style>
  .head {
    min-height: 24px;
    margin: 0 2px 6px;
  }

  h2 {
    margin-inline-end: auto;
    overflow-wrap: anywhere;
  }

  .rows > :global(* + :not(dialog)) {
    border-top: 1px solid var(--line);
  }
</style>
