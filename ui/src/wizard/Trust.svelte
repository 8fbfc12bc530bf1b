<!-- @component Has the owner accept Bridge's certificate, before any password is typed. -->
<script lang="ts">
  import { strings } from '../strings';
  import type { Answers } from './answers.svelte';
  import Certificate from './Certificate.svelte';
  import Step from './Step.svelte';

  const { answers }: { answers: Answers } = $props();

  let doubted = $state(false);
</script>

<Step {answers} words={strings.wizard.certificate} asleep={doubted}>
  {#if answers.finder.ports}<Certificate ports={answers.finder.ports} bind:doubted />{/if}
</Step>
