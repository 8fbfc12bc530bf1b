<!-- @component How things stand, at a glance. -->
<script lang="ts">
  import type { Overview } from '../../api/model';
  import { now } from '../../clock';
  import Button from '../../components/Button.svelte';
  import Card from '../../components/Card.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import Row from '../../components/Row.svelte';
  import Sheet from '../../components/Sheet.svelte';
  import { countdown } from '../../format';
  import { strings } from '../../strings';
  import { follow, useSession } from '../session.svelte';
  import Account from './Account.svelte';
  import Banner from './Banner.svelte';
  import Chart from './Chart.svelte';

  const { overview }: { overview: Overview } = $props();
  const session = useSession();
  const words = strings.overview;
  const usage = follow(() => ({ call: 'usage' }));
</script>

<Sheet title={strings.nav.pages.overview}>
  <Banner {overview} />
  {#if overview.delayed.length > 0}
    <Card title={words.delayed}>
      {#each overview.delayed as { id, summary, at } (id)}
        <Row title={summary} detail={words.leavesIn(countdown(at - now()))}>
          <Button small onpress={() => session.order({ call: 'deny', id, note: null })}>{words.callBack}</Button>
        </Row>
      {/each}
    </Card>
  {/if}
  {#each overview.accounts as state (state.id)}
    <Account {state} sends={usage.reply?.value?.accounts.find(({ id }) => id === state.id)?.sends ?? 0} />
  {/each}
  <Card title={words.chart}>
    {#snippet aside()}<Button look="quiet" onpress={() => session.go('activity')}>{words.seeAll}</Button>{/snippet}
    <Loaded reply={usage.reply}>{#snippet children({ days })}<Chart {days} />{/snippet}</Loaded>
  </Card>
</Sheet>
