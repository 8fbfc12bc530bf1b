<!-- @component On or off. It shows what is so, and moves only once the change has been made. -->
<script lang="ts">
  const { label, on, onchange }: { label: string; on: boolean; onchange: (on: boolean) => void } = $props();
</script>

<button type="button" role="switch" aria-label={label} aria-checked={on} onclick={() => onchange(!on)}></button>

<style>
  button {
    flex: none;
    width: 38px;
    height: 22px;
    padding: 2px;
    border: 0;
    border-radius: 99px;
    background: var(--edge);
    transition: background 0.15s;
  }

  button::before {
    display: block;
    width: 18px;
    height: 18px;
    border-radius: 50%;
    background: var(--on-fill);
    box-shadow: var(--shadow);
    content: '';
    transition: margin 0.15s;
  }

  [aria-checked='true'] {
    background: var(--accent);
  }

  [aria-checked='true']::before {
    margin-inline-start: 16px;
  }
</style>
