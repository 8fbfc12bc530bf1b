<!-- @component The paired agents, and the apps that can be connected. -->
<script lang="ts">
  import type { Client } from '../../api/model';
  import Badge from '../../components/Badge.svelte';
  import Button from '../../components/Button.svelte';
  import Card from '../../components/Card.svelte';
  import Copyable from '../../components/Copyable.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Empty from '../../components/Empty.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import Pill from '../../components/Pill.svelte';
  import Row from '../../components/Row.svelte';
  import Sheet from '../../components/Sheet.svelte';
  import { moment } from '../../format';
  import { strings } from '../../strings';
  import { follow } from '../session.svelte';
  import Apps from './Apps.svelte';
  import Pairing from './Pairing.svelte';

  const words = strings.agents;
  const clients = follow(() => ({ call: 'clients' }));

  let editing = $state.raw<{ client?: Client }>();
  let token = $state<string | null>(null);

  function describe({ tools, last_call }: Client): string {
    const sets = tools.map((set) => words.toolSets[set][0]).join(', ');
    return [sets, last_call === null ? words.noCall : words.lastCall(moment(last_call))].filter(Boolean).join(' · ');
  }
</script>

<Sheet title={strings.nav.pages.agents} lead={words.lead}>
  {#snippet aside()}<Button onpress={() => (editing = {})}>{words.pair}</Button>{/snippet}
  <Card title={words.paired}>
    <Loaded reply={clients.reply}>
      {#snippet children(all)}
        {#each all as client (client.id)}
          <Row title={client.id} detail={describe(client)}>
            {#snippet lead()}<Badge icon="agent" tone={client.revoked ? 'plain' : 'accent'} />{/snippet}
            {#if client.revoked}<Pill tone="danger" text={words.revoked} />{/if}
            {#if client.http_token}<Pill text={words.hasToken} />{/if}
            <Button small aria-label={words.manageOne(client.id)} onpress={() => (editing = { client })}>
              {words.manage}
            </Button>
          </Row>
        {:else}
          <Empty icon="agent" title={words.none} detail={words.noneDetail} />
        {/each}
      {/snippet}
    </Loaded>
  </Card>
  <Apps />
</Sheet>

{#if editing}
  <Pairing client={editing.client} ontoken={(made) => (token = made)} onclose={() => (editing = undefined)} />
{:else if token}
  <Dialog title={words.tokenTitle} detail={words.tokenOnce} onclose={() => (token = null)}>
    <Copyable text={token} />
  </Dialog>
{/if}
