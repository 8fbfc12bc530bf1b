<!-- @component A line in our own words, with an icon. It may quote an address, so it is inert too. -->
<script lang="ts">
  import Icon, { type IconName } from './Icon.svelte';
  import Inert from './Inert.svelte';

  interface Props {
    text: string;
    tone?: 'good' | 'warning' | 'danger';
    icon?: IconName;
    id?: string;
    role?: 'alert' | 'status';
  }

  const { text, tone, icon = 'warning', ...rest }: Props = $props();
</script>

<p class={{ muted: !tone }} data-tone={tone} {...rest}><Icon name={icon} /><Inert {text} /></p>

<style>
  p {
    display: flex;
    gap: 6px;
    width: fit-content;
    font-size: var(--small);
  }

  [data-tone] {
    padding: 2px 8px 2px 6px;
    border-radius: 6px;
    font-weight: 500;
  }
</style>
