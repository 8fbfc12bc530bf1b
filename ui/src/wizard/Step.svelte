<!-- @component One page of the wizard, with its way back and on. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../components/Button.svelte';
  import Sheet from '../components/Sheet.svelte';
  import { strings } from '../strings';
  import type { Answers } from './answers.svelte';

  interface Props {
    answers: Answers;
    words: { title: string; lead: string; verb?: string };
    asleep?: boolean;
    /** Whether the wizard may go on. If not, the page says why. */
    check?: () => Promise<boolean> | boolean;
    children: Snippet;
  }

  const { answers, words, asleep = false, check, children }: Props = $props();
  const id = $props.id();

  let busy = $state(false);

  async function onsubmit(event: SubmitEvent) {
    // A dialog on the page has a form of its own.
    if (event.target !== event.currentTarget) return;
    event.preventDefault();
    if (busy || asleep) return;
    busy = true;
    const passed = (await check?.()) ?? true;
    busy = false;
    if (passed) answers.next();
  }
</script>

<Sheet narrow title={words.title} lead={words.lead}>
  <form {id} class="stack" {onsubmit}>{@render children()}</form>
</Sheet>
<div class="beside" aria-busy={busy}>
  {#if answers.canGoBack}<Button asleep={busy} onpress={() => answers.back()}>{strings.wizard.back}</Button>{/if}
  <span class="muted small" role="status">{busy ? strings.common.working : ''}</span>
  {#if !answers.first}<Button asleep={busy} onpress={() => answers.close()}>{strings.common.cancel}</Button>{/if}
  <Button type="submit" form={id} look="primary" asleep={busy || asleep}>{words.verb ?? strings.wizard.next}</Button>
</div>

<style>
  form {
    gap: 16px;
  }

  div {
    padding: 14px clamp(16px, 3.5vw, 32px);
    border-top: 1px solid var(--line);
  }

  span {
    flex: 1;
    text-align: end;
  }
</style>
