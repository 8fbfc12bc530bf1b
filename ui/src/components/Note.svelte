<!-- @component A line in our own words, with an icon. It may quote an address, so it is inert too. -->
<script lang="ts">
  import Icon, { type IconName } from './Icon.svelte';
  import Inert from './Inert.svelte';

  interface Props {
    text: string;
    tone?: 'plain' | 'warning' | 'danger';
    icon?: IconName;
    id?: string;
    role?: 'alert';
  }

  const { text, tone = 'plain', icon = 'warning', ...rest }: Props = $props();
</script>

<p class={tone} {...rest}><Icon name={icon} /><Inert {text} /></p>

<style>
  p {
    display: flex;
    gap: 6px;
    width: fit-content;
    color: var(--muted);
    font-size: var(--small);
  }

  .warning,
  .danger {
    padding: 2px 8px 2px 6px;
    border-radius: 6px;
    background: var(--warning-fill);
    color: var(--warning-text);
    font-weight: 500;
  }

  .danger {
    background: var(--danger-fill);
    color: var(--danger-text);
  }
</style>
