<!-- @component A whole page that says one thing: empty, locked or failed. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Inert from './Inert.svelte';
  import Logo from './Logo.svelte';

  const { title, detail, children }: { title: string; detail: string; children?: Snippet } = $props();
</script>

<div class="screen">
  <Logo size={72} />
  <div role="alert">
    <h1>{title}</h1>
    <p class="muted"><Inert text={detail} /></p>
  </div>
  {@render children?.()}
</div>

<style>
  .screen {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 340px);
    place-content: safe center;
    justify-items: center;
    gap: 18px;
    padding: var(--gutter) var(--gutter) 8vh;
    overflow-y: auto;
    text-align: center;
  }

  p {
    margin-top: 8px;
  }
</style>
