<!-- @component How much of a whole. -->
<script lang="ts">
  const { label, value, most }: { label: string; value: number; most: number } = $props();
</script>

<div role="meter" aria-label={label} aria-valuenow={Math.min(value, most)} aria-valuemax={most}>
  <div style:width="{most > 0 ? Math.min(100, (100 * value) / most) : 0}%"></div>
</div>

<style>
  div {
    height: 6px;
    border-radius: 3px;
    background: var(--sunken);
  }

  div div {
    background: var(--accent);
    transition: width 0.3s;
  }
</style>
