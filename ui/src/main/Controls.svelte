<!-- @component Pause and Lock, which are at hand on every page, and the way out of the demo. -->
<script lang="ts">
  import type { Overview } from '../api/model';
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import { strings } from '../strings';
  import { allPaused } from './accounts/condition';
  import { useSession } from './session.svelte';

  const { overview }: { overview: Overview } = $props();
  const session = useSession();
  const { desktop } = session.host;
  const paused = $derived(allPaused(overview));
</script>

{#if overview.proof.waived}
  <div class="demo small" data-tone="accent">
    <p>{strings.nav.demo}</p>
    {#if desktop}
      <Button small onpress={async () => session.report(await desktop.switchMailbox(false))}>
        {strings.nav.leaveDemo}
      </Button>
    {/if}
  </div>
{/if}
<div class="buttons">
  <Button small onpress={() => session.order({ call: 'set_paused', account: null, paused: !paused })}>
    <Icon name={paused ? 'play' : 'pause'} /><span class="roomy">
      {paused ? strings.nav.resume : strings.nav.pause}
    </span>
  </Button>
  <Button small onpress={() => session.order({ call: 'lock' })}>
    <Icon name="lock" /><span class="roomy">{strings.nav.lock}</span>
  </Button>
</div>

<style>
  .demo {
    display: grid;
    gap: 8px;
    padding: 10px;
    border-radius: var(--radius);
  }

  .buttons {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 80px), 1fr));
    gap: 6px;
  }

  @media (max-width: 720px) {
    .demo {
      display: none;
    }
  }
</style>
