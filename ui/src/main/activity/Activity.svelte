<!-- @component The record of every call, with a search. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Activity, Status } from '../../api/model';
  import Button from '../../components/Button.svelte';
  import Empty from '../../components/Empty.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import LongList from '../../components/LongList.svelte';
  import Select from '../../components/Select.svelte';
  import Sheet from '../../components/Sheet.svelte';
  import { strings } from '../../strings';
  import { follow, useSession } from '../session.svelte';
  import Call from './Call.svelte';
  import Details from './Details.svelte';
  import { Feed } from './feed.svelte';

  const session = useSession();
  const words = strings.activity;
  const clients = follow(() => ({ call: 'clients' }));
  const TYPING_MS = 150;

  let typed = $state('');
  let text = $state('');
  let client = $state<string | null>(null);
  let status = $state<Status | null>(null);
  let top = $state(0);
  let opened = $state.raw<Activity>();

  const feed = $derived(new Feed(session, text, client, status));
  const reply = $derived(feed.failure ? { failure: feed.failure } : feed.rows && { value: feed.rows });
  const agents = $derived((clients.reply?.value ?? []).map(({ id }) => [id, id] as const));

  $effect(() => {
    const timer = setTimeout((settled: string) => (text = settled), TYPING_MS, typed);
    return () => clearTimeout(timer);
  });

  $effect(() => {
    top = 0;
    const fresh = feed;
    untrack(() => void fresh.newest());
  });

  // New rows come in only at the top, where they push nothing out of the reader's sight.
  $effect(() => {
    void session.revision;
    untrack(() => void (top === 0 && !text && feed.newest()));
  });

  async function verify() {
    const answer = await session.look({ call: 'verify_activity' });
    if (answer.failure) session.report(answer);
    else session.say(words.intact(answer.value));
  }
</script>

<Sheet fills title={strings.nav.pages.activity} lead={words.lead}>
  {#snippet aside()}<Button onpress={verify}>{words.verify}</Button>{/snippet}
  <div class="beside" role="search">
    <input dir="auto" placeholder={words.search} aria-label={words.search} spellcheck="false" bind:value={typed} />
    <Select bare label={words.agent} options={[[null, words.anyAgent], ...agents]} bind:value={client} />
    <Select
      bare
      label={words.outcome}
      options={[[null, words.anyOutcome], ...(Object.entries(words.statuses) as [Status, string][])]}
      bind:value={status}
    />
  </div>
  <Loaded {reply}>
    {#snippet children(rows)}
      {#if rows.length > 0}
        <LongList items={rows} label={words.list} rowHeight={52} bind:top onend={() => void feed.older()}>
          {#snippet row(call)}<Call {call} onopen={() => (opened = call)} />{/snippet}
        </LongList>
      {:else if feed.filtered}
        <Empty icon="search" title={words.noMatch} detail={words.noMatchDetail} />
      {:else}
        <Empty icon="pulse" title={words.empty} detail={words.emptyDetail} />
      {/if}
    {/snippet}
  </Loaded>
</Sheet>

{#if opened}<Details call={opened} onclose={() => (opened = undefined)} />{/if}

<style>
  input {
    flex: 1 1 200px;
  }

  [role='search'] > :global(label) {
    max-width: 170px;
  }
</style>
