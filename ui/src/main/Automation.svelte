<!-- @component The jobs, rules, webhooks and saved searches of every agent, and ending them. -->
<script lang="ts">
  import type { Automation, AutomationKind } from '../api/model';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Card from '../components/Card.svelte';
  import Dialog from '../components/Dialog.svelte';
  import type { IconName } from '../components/Icon.svelte';
  import Inert from '../components/Inert.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Note from '../components/Note.svelte';
  import Pill from '../components/Pill.svelte';
  import Row from '../components/Row.svelte';
  import Sheet from '../components/Sheet.svelte';
  import { strings } from '../strings';
  import { outcome } from './activity/outcome';
  import { follow, useSession } from './session.svelte';

  const session = useSession();
  const words = strings.automation;
  const all = follow(() => ({ call: 'automations' }));
  const icons: Record<AutomationKind, IconName> = { job: 'clock', rule: 'inbox', webhook: 'pulse', search: 'search' };

  let ending = $state.raw<Automation>();

  const hasRun = ({ kind, status }: Automation) =>
    kind === 'job' && status !== null && status !== 'approval_pending' && status !== 'running';

  async function end({ id }: Automation) {
    const { value, failure } = await session.act({ call: 'end_automation', id });
    if (value && value !== 'cancelled') session.say(words.tooLate);
    return failure?.message;
  }
</script>

{#snippet row(one: Automation)}
  <Row title={one.summary} detail={words.by(one.client, one.account)}>
    {#snippet lead()}<Badge icon={icons[one.kind]} tone={hasRun(one) ? 'plain' : 'accent'} />{/snippet}
    {#if one.status}
      <Pill {...outcome(one.status)} />
    {:else if one.problem}
      <Pill tone="warning" text={words.waiting} />
    {:else if one.kind === 'job'}
      <Pill text={words.scheduled} />
    {/if}
    {#if hasRun(one)}
      <Button small onpress={() => session.order({ call: 'end_automation', id: one.id })}>{words.clear}</Button>
    {:else}
      <Button small onpress={() => (ending = one)}>{words.groups[one.kind].verb}</Button>
    {/if}
    {#snippet below()}
      <dl class="small">
        {#each one.facts as { label, value }, index (index)}
          <dt class="muted">{label}</dt>
          <dd><Inert text={value} /></dd>
        {/each}
      </dl>
      {#if one.problem}<Note tone="warning" text={one.problem} />{/if}
    {/snippet}
  </Row>
{/snippet}

<Sheet title={strings.nav.pages.automation} lead={words.lead}>
  <Loaded reply={all.reply}>
    {#snippet children(list)}
      {#each Object.keys(icons) as AutomationKind[] as kind (kind)}
        <Card title={words.groups[kind].title}>
          {#each list.filter((one) => one.kind === kind) as one (one.id)}
            {@render row(one)}
          {:else}
            <Row title={words.groups[kind].empty} />
          {/each}
        </Card>
      {/each}
    {/snippet}
  </Loaded>
</Sheet>

{#if ending}
  <Dialog
    danger
    title={words.groups[ending.kind].question}
    detail={ending.summary}
    verb={words.groups[ending.kind].verb}
    submit={() => ending && end(ending)}
    onclose={() => (ending = undefined)}
  />
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: 5.5em minmax(0, 1fr);
    gap: 2px 10px;
    margin: 0;
    margin-inline-start: calc(2.3rem + 12px);
  }

  dd {
    margin: 0;
  }
</style>
