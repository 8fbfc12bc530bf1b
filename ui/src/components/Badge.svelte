<!-- @component An icon on a round patch of colour. Without an icon, it spins. -->
<script lang="ts">
  import Icon, { type IconName } from './Icon.svelte';
  import type { Tone } from './tone';

  const { icon, tone = 'plain', large = false }: { icon?: IconName; tone?: Tone; large?: boolean } = $props();
</script>

<span class={{ large }} data-tone={tone}>
  {#if icon}<Icon name={icon} />{:else}<i></i>{/if}
</span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    width: 2.3em;
    height: 2.3em;
    border-radius: 50%;
  }

  .large {
    font-size: 1.55rem;
  }

  i {
    width: 1.1em;
    height: 1.1em;
    border: 0.14em solid;
    border-top-color: transparent;
    border-radius: 50%;
    animation: spin 1s steps(12) infinite;
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>
