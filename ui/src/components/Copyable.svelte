<!-- @component Text to take elsewhere, with a button that copies it. -->
<script lang="ts">
  import { strings } from '../strings';
  import Button from './Button.svelte';
  import Icon from './Icon.svelte';

  const { text }: { text: string } = $props();

  let copied = $state<string>();

  async function copy() {
    await navigator.clipboard.writeText(text);
    copied = text;
  }
</script>

<div>
  <pre dir="ltr">{text}</pre>
  <Button look="quiet" aria-live="polite" onpress={copy}>
    <Icon name={copied === text ? 'check' : 'copy'} />{copied === text ? strings.common.copied : strings.common.copy}
  </Button>
</div>

<style>
  div {
    display: flex;
    align-items: start;
    gap: 8px;
    padding: 6px 6px 6px 12px;
    border-radius: 8px;
    background: var(--sunken);
  }

  pre {
    flex: 1;
    min-width: 0;
    padding: 3px 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    cursor: text;
  }
</style>
