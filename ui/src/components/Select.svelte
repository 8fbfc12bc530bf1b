<!-- @component A labelled menu of values. A `bare` one shows its label only to screen readers. -->
<script lang="ts" generics="Value">
  interface Props {
    label: string;
    options: (readonly [value: Value, text: string])[];
    value: Value;
    bare?: boolean;
  }

  let { label, options, value = $bindable(), bare = false }: Props = $props();

  // `bind:value` would pick the first option by itself while the value is still unknown, and so change a setting.
  function onchange({ currentTarget }: { currentTarget: HTMLSelectElement }) {
    const chosen = options[currentTarget.selectedIndex];
    if (chosen) value = chosen[0];
  }
</script>

<label>
  {#if !bare}<span>{label}</span>{/if}
  <select aria-label={label} value={options.findIndex(([option]) => option === value)} {onchange}>
    {#each options as [, text], index (index)}<option value={index}>{text}</option>{/each}
  </select>
</label>

<style>
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
  }

  span {
    font-weight: 550;
  }
</style>
