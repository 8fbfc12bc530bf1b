<!-- @component What is kept on disk, for how long, and erasing it now. -->
<script lang="ts">
  import type { AccountState, Depth, Overview } from '../api/model';
  import Button from '../components/Button.svelte';
  import Card from '../components/Card.svelte';
  import Dialog from '../components/Dialog.svelte';
  import Row from '../components/Row.svelte';
  import Select from '../components/Select.svelte';
  import Sheet from '../components/Sheet.svelte';
  import { size } from '../format';
  import { strings } from '../strings';
  import DepthChoice, { DEPTHS } from './DepthChoice.svelte';
  import Constraints from './policy/Constraints.svelte';
  import { EVERYWHERE, GROUPS } from './policy/keys';
  import { follow, useSession } from './session.svelte';

  const { overview }: { overview: Overview } = $props();
  const session = useSession();
  const words = strings.storage;
  const policy = follow(() => ({ call: 'show_policy', place: EVERYWHERE }));
  const usage = follow(() => ({ call: 'usage' }));

  let shedding = $state.raw<{ account: string; storage: Depth }>();
  let purging = $state(false);
  let age = $state<number | null>(null);

  /** Keeping less erases what may take hours to fetch again, so it is asked about first. */
  function choose({ id, account }: AccountState, storage: Depth) {
    const choice = { account: id, storage };
    if (DEPTHS.indexOf(storage) > DEPTHS.indexOf(account.storage)) shedding = choice;
    else if (storage !== account.storage) void session.order({ call: 'set_storage', ...choice });
  }

  const shed = async () => shedding && (await session.act({ call: 'set_storage', ...shedding })).failure?.message;

  async function purge() {
    const { value, failure } = await session.act({ call: 'purge', older_than_seconds: age });
    if (!failure) session.say(words.erased(value));
    return failure?.message;
  }
</script>

{#snippet bytes(total: number | undefined)}
  {#if total !== undefined}<span class="muted">{size(total)}</span>{/if}
{/snippet}

<Sheet title={strings.nav.pages.storage} lead={words.lead}>
  {#each overview.accounts as standing (standing.id)}
    {const { id, account } = $derived(standing)}
    <Card title={words.mailOf(id)}>
      {#snippet aside()}{@render bytes(
          usage.reply?.value?.accounts.find((one) => one.id === id)?.mirror_bytes,
        )}{/snippet}
      <DepthChoice
        label={words.mailOf(id)}
        chosen={account.storage}
        onchoose={(storage) => choose(standing, storage)}
      />
    </Card>
  {/each}
  <Card title={words.records}>
    {#snippet aside()}{@render bytes(usage.reply?.value?.journal_bytes)}{/snippet}
    <Constraints reply={policy.reply} keys={GROUPS.retention} />
    <Row title={words.purge} detail={words.purgeDetail}>
      <Button small onpress={() => (purging = true)}>{words.purgeVerb}</Button>
    </Row>
  </Card>
</Sheet>

{#if shedding}
  <Dialog
    danger
    title={words.shedTitle(shedding.account)}
    detail={words.shedWarning}
    verb={words.erase}
    submit={shed}
    onclose={() => (shedding = undefined)}
  />
{:else if purging}
  <Dialog
    danger
    title={words.purgeTitle}
    detail={words.purgeWarning}
    verb={words.erase}
    submit={purge}
    onclose={() => (purging = false)}
  >
    <Select label={words.which} options={words.ages} bind:value={age} />
  </Dialog>
{/if}
