<!-- @component One account's health, its sync, and its sends against the limit. -->
<script lang="ts">
  import type { AccountState } from '../../api/model';
  import Inert from '../../components/Inert.svelte';
  import Meter from '../../components/Meter.svelte';
  import Pill from '../../components/Pill.svelte';
  import { number } from '../../format';
  import { strings } from '../../strings';
  import { condition, describeProgress } from '../accounts/condition';
  import { EVERYWHERE } from '../policy/keys';
  import { follow } from '../session.svelte';

  const { state, sends }: { state: AccountState; sends: number } = $props();
  const words = strings.overview;
  const id = $derived(state.id);
  const { messages, remaining, complete } = $derived(state.progress);

  const policy = follow(() => ({ call: 'show_policy', place: { ...EVERYWHERE, account: id } }));
  const limit = $derived(Number(policy.reply?.value?.constraints.find((row) => row.id === 'sends_per_day')?.value));
</script>

<div class="tiles">
  <div class="paper">
    <p class="muted"><Inert text={state.account.username} /></p>
    <p class="beside"><b><Inert text={id} /></b><Pill {...condition(state)} /></p>
    {#if !complete && !state.problem}
      <Meter label={words.syncProgress} value={messages} most={messages + remaining} />
    {/if}
    <p class="muted small">
      {describeProgress(state)}
      {#if state.bridge_version}· <Inert text={words.bridge(state.bridge_version)} />{/if}
    </p>
  </div>
  <div class="paper">
    <p class="muted">{words.sends}</p>
    <p>
      <b>{number(sends)}</b>
      {#if limit >= 0}<span class="muted">{words.ofLimit(limit)}</span>{/if}
    </p>
    {#if limit >= 0}<div class="meter"><Meter label={words.sends} value={sends} most={limit} /></div>{/if}
  </div>
</div>

<style>
  .tiles {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
    gap: 14px;
  }

  .paper {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 4px;
    padding: 14px 18px;
  }

  b {
    min-width: 0;
    font-size: 1.5rem;
    font-weight: 650;
    letter-spacing: -0.01em;
  }

  .meter {
    margin-top: 6px;
  }
</style>
