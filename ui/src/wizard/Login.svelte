<!-- @component Takes Bridge's username and password, and tries them on both ports. -->
<script lang="ts">
  import Field from '../components/Field.svelte';
  import { useSession } from '../main/session.svelte';
  import { strings } from '../strings';
  import type { Answers } from './answers.svelte';
  import Step from './Step.svelte';

  const { answers = $bindable(), taken }: { answers: Answers; taken: string[] } = $props();
  const session = useSession();
  const words = strings.wizard.login;

  let problems = $state<{ username?: string; password?: string; name?: string }>({});

  async function check() {
    const [username, password, name] = [answers.username.trim(), answers.password.trim(), answers.name.trim()];
    const missing = (text: string) => (text ? undefined : words.missing);
    const isTaken = taken.some((other) => other.toLowerCase() === name.toLowerCase());
    problems = {
      username: missing(username),
      password: missing(password),
      name: isTaken ? words.taken : missing(name),
    };
    const { ports } = answers.finder;
    if (!ports || Object.values(problems).some(Boolean)) return false;
    const { failure } = await session.look({ call: 'test_login', username, password, ports });
    problems.password = failure?.message;
    return !failure;
  }
</script>

<Step {answers} {words} {check}>
  <Field label={words.username} problem={problems.username} bind:value={answers.username} />
  <Field
    type="password"
    label={words.password}
    hint={words.passwordHint}
    problem={problems.password}
    bind:value={answers.password}
  />
  <Field label={words.name} hint={words.nameHint} problem={problems.name} bind:value={answers.name} />
</Step>
