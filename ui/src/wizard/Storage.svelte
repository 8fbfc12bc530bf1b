<!-- @component How much mail is kept. Going on saves everything, in one step. -->
<script lang="ts">
  import Card from '../components/Card.svelte';
  import Note from '../components/Note.svelte';
  import DepthChoice from '../main/DepthChoice.svelte';
  import { strings } from '../strings';
  import type { Answers } from './answers.svelte';
  import Step from './Step.svelte';

  const { answers = $bindable() }: { answers: Answers } = $props();
  const words = strings.wizard.storage;

  let problem = $state<string>();

  async function check() {
    problem = (await answers.save())?.message;
    return problem === undefined;
  }
</script>

<Step {answers} {words} {check}>
  <Card>
    <DepthChoice label={words.title} chosen={answers.storage} onchoose={(depth) => (answers.storage = depth)} />
  </Card>
  {#if problem}<Note role="alert" tone="danger" text={problem} />{/if}
</Step>
