<!-- @component Finds Bridge, or says how to get it and notices when it is there. -->
<script lang="ts">
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Card from '../components/Card.svelte';
  import Copyable from '../components/Copyable.svelte';
  import Note from '../components/Note.svelte';
  import Row from '../components/Row.svelte';
  import { describePorts } from '../main/accounts/condition';
  import { useSession } from '../main/session.svelte';
  import { strings } from '../strings';
  import type { Answers } from './answers.svelte';
  import PortFields from './PortFields.svelte';
  import Route from './Route.svelte';
  import Step from './Step.svelte';

  const { answers = $bindable() }: { answers: Answers } = $props();
  const session = useSession();
  const { desktop } = session.host;
  const words = strings.wizard.find;
  const { ports, problem } = $derived(answers.finder);

  let other = $state(false);
  $effect(() => answers.finder.watch());
</script>

<Step {answers} words={answers.first ? words : { ...words, title: words.again }} asleep={!ports}>
  {#if answers.first && !other}<Route />{/if}
  <Card>
    <div role="status">
      <Row title={ports ? words.found : words.looking} detail={ports ? describePorts(ports) : words.lookingDetail}>
        {#snippet lead()}<Badge large tone={ports ? 'good' : 'accent'} icon={ports && 'check'} />{/snippet}
        {#if !other}<Button look="quiet" onpress={() => (other = true)}>{words.other}</Button>{/if}
        {#snippet below()}{#if ports && !ports.smtp}<Note tone="warning" text={words.noSmtp} />{/if}{/snippet}
      </Row>
    </div>
    {#if other}<div class="inset stack"><PortFields bind:finder={answers.finder} /></div>{/if}
    {#if problem}
      <ol class="inset">
        <li>{words.install}<Copyable text={words.address} /></li>
        <li>{words.start}</li>
      </ol>
    {/if}
  </Card>
  {#if problem && desktop && answers.first}
    <Card>
      <Row title={words.demo} detail={words.demoDetail}>
        <Button small onpress={async () => session.report(await desktop.switchMailbox(true))}>{words.demoVerb}</Button>
      </Row>
    </Card>
  {/if}
</Step>

<style>
  [role='status'] {
    padding-block: 6px;
  }

  .inset {
    padding: 14px;
  }

  ol.inset {
    padding-inline-start: 34px;
    list-style: decimal;
  }

  li > :global(div) {
    margin: 6px 0 10px;
  }
</style>
