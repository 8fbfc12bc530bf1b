<!-- @component Tries the system's proof of presence, and sets a passphrase where there is none. -->
<script lang="ts">
  import { ask } from '../api/owner';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Card from '../components/Card.svelte';
  import Note from '../components/Note.svelte';
  import Pill from '../components/Pill.svelte';
  import Row from '../components/Row.svelte';
  import { useSession } from '../main/session.svelte';
  import { strings } from '../strings';
  import type { Answers } from './answers.svelte';
  import NewPassphrase from './NewPassphrase.svelte';
  import Step from './Step.svelte';

  const { answers = $bindable() }: { answers: Answers } = $props();
  const session = useSession();
  const words = strings.wizard.proof;
  const { system } = $derived(session.methods);

  let fields = $state<NewPassphrase>();
  let problem = $state<string>();

  async function tryIt() {
    problem = (await ask(session.host, { call: 'try_proof' }, 'system')).failure?.message;
    answers.proven = problem === undefined;
  }

  function check() {
    if (!system || answers.passphrase) return fields?.checked() !== undefined;
    problem = answers.proven ? undefined : words.untried;
    return answers.proven;
  }
</script>

<Step {answers} {words} {check}>
  {#if system}
    <Card>
      <Row title={words.system} detail={words.systemDetail}>
        {#snippet lead()}<Badge icon="shield" tone={answers.proven ? 'good' : 'accent'} />{/snippet}
        {#if answers.proven}<Pill tone="good" text={words.works} />{:else}<Button small onpress={tryIt}>
            {words.try}
          </Button>{/if}
        {#snippet below()}{#if problem}<Note role="alert" tone="danger" text={problem} />{/if}{/snippet}
      </Row>
    </Card>
  {/if}
  <NewPassphrase optional={system} bind:passphrase={answers.passphrase} bind:this={fields} />
</Step>
