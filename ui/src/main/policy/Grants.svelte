<!-- @component What is allowed for a while, counting down. -->
<script lang="ts">
  import type { Action, Grant, Place } from '../../api/model';
  import { now } from '../../clock';
  import Button from '../../components/Button.svelte';
  import Card from '../../components/Card.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Row from '../../components/Row.svelte';
  import Select from '../../components/Select.svelte';
  import { countdown, span } from '../../format';
  import { strings } from '../../strings';
  import { useSession } from '../session.svelte';

  const { grants, place }: { grants: Grant[]; place: Place } = $props();
  const session = useSession();
  const { actions, grants: words, place: describe } = strings.policy;
  const choices = Object.entries(actions).map(([id, [title]]) => [id as Action, title] as const);
  const lengths = [5, 15, 60, 240].map((length) => [length, span(length * 60)] as const);

  let adding = $state(false);
  let action = $state<Action>('organize');
  let minutes = $state(15);

  const submit = async () => (await session.act({ call: 'grant', action, minutes, place })).failure?.message;
</script>

<Card title={words.title}>
  {#snippet aside()}<Button look="quiet" onpress={() => (adding = true)}>{words.add}</Button>{/snippet}
  {#each grants.filter(({ until }) => until > now()) as grant, index (index)}
    <Row title={actions[grant.action][0]} detail={describe(grant.place)}>
      <b role="timer">{countdown(grant.until - now())}</b>
      <Button small onpress={() => session.order({ call: 'end_grant', action: grant.action, place: grant.place })}>
        {words.end}
      </Button>
    </Row>
  {:else}
    <Row title={words.empty} detail={words.emptyDetail} />
  {/each}
</Card>

{#if adding}
  <Dialog title={words.dialog} detail={describe(place)} verb={words.verb} {submit} onclose={() => (adding = false)}>
    <Select label={words.action} options={choices} bind:value={action} />
    <Select label={words.length} options={lengths} bind:value={minutes} />
  </Dialog>
{/if}

<style>
  b {
    margin-inline-end: 4px;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }
</style>
