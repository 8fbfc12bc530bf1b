<!-- @component Says that a list has nothing in it, and what would. -->
<script lang="ts">
  import Badge from './Badge.svelte';
  import type { IconName } from './Icon.svelte';

  const { icon, title, detail }: { icon: IconName; title: string; detail: string } = $props();
</script>

<div>
  <Badge large {icon} />
  <b>{title}</b>
  <p class="muted small">{detail}</p>
</div>

<style>
  div {
    display: grid;
    justify-items: center;
    padding: 28px var(--gutter);
    text-align: center;
  }

  b {
    margin-top: 10px;
    font-weight: 600;
  }
</style>
