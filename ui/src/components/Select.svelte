<!-- @component A labelled menu of values. A `bare` one shows its label only to screen readers. -->
<script lang="ts" generics="Value">
  interface Props {
    label: string;
    options: (readonly [value: Value, text: string])[];
    value: Value;
    bare?: boolean;
  }

  let { label, options, value = $bindable(), bare = false }: Props = $props();
</script>

<label>
  {#if !bare}<span>{label}</span>{/if}
  <select aria-label={label} bind:value>
    {#each options as [option, text], index (index)}<option value={option}>{text}</option>{/each}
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
