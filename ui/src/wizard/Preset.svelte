<!-- @component The preset, and whether agents work on behind a locked screen. -->
<script lang="ts">
  import Card from '../components/Card.svelte';
  import Choice from '../components/Choice.svelte';
  import Row from '../components/Row.svelte';
  import Switch from '../components/Switch.svelte';
  import { strings } from '../strings';
  import type { Answers } from './answers.svelte';
  import Step from './Step.svelte';

  const { answers = $bindable() }: { answers: Answers } = $props();
  const words = strings.wizard.preset;
</script>

<Step {answers} {words}>
  <Card>
    <Choice
      label={strings.policy.preset}
      options={['reader', 'assistant', 'autonomous']}
      words={strings.policy.presets}
      chosen={answers.preset}
      recommended="assistant"
      onchoose={(preset) => (answers.preset = preset)}
    />
  </Card>
  <Card>
    <Row title={words.keepWorking} detail={words.keepWorkingDetail}>
      <Switch label={words.keepWorking} on={answers.keepWorking} onchange={(on) => (answers.keepWorking = on)} />
    </Row>
  </Card>
</Step>
