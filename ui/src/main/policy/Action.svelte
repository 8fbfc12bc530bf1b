<!-- @component One action: Allow, Ask or Deny, and why. -->
<script lang="ts">
  import type { Action, Place, PolicyRow, Verdict } from '../../api/model';
  import Button from '../../components/Button.svelte';
  import Note from '../../components/Note.svelte';
  import Row from '../../components/Row.svelte';
  import { strings } from '../../strings';
  import { useSession } from '../session.svelte';

  const { row, place }: { row: PolicyRow; place: Place } = $props();
  const session = useSession();
  const words = strings.policy;
  const TONES = { allow: 'good', ask: 'accent', deny: 'danger' };

  const action = $derived(row.id as Action);
  const [title, detail] = $derived(words.actions[action]);
  let explained = $state(false);

  const set = (verdict: Verdict) => session.order({ call: 'edit_policy', edit: { set: { action, verdict, place } } });
</script>

<Row {title} {detail} marked={session.marked === action}>
  <Button
    look="quiet"
    aria-label={words.whyOf(title)}
    aria-expanded={explained}
    onpress={() => (explained = !explained)}
  >
    {words.whyVerb}
  </Button>
  <div role="group" aria-label={title}>
    {#each ['allow', 'ask', 'deny'] as const as verdict (verdict)}
      {const chosen = $derived(row.value === verdict)}
      <button aria-pressed={chosen} data-tone={chosen ? TONES[verdict] : undefined} onclick={() => set(verdict)}>
        {words.verdicts[verdict]}
      </button>
    {/each}
  </div>
  {#snippet below()}{#if explained}<Note icon="shield" text={words.why(row.because)} />{/if}{/snippet}
</Row>

<style>
  div {
    display: flex;
    padding: 2px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--window);
  }

  button {
    min-width: 54px;
    height: 24px;
    padding: 0 8px;
    border: 0;
    border-radius: 6px;
    font-weight: 600;
  }

  [aria-pressed='false'] {
    background: none;
    color: var(--muted);
    font-weight: 450;
  }

  [aria-pressed='false']:hover {
    color: var(--text);
  }

  [aria-pressed='true'] {
    box-shadow: inset 0 0 0 1px color-mix(in srgb, currentColor 35%, transparent);
  }
</style>
