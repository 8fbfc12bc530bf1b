<!-- @component The buttons, which stay in view, and what goes with an answer: a note, a grant, the proof. -->
<script lang="ts">
  import { tick } from 'svelte';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import Note from '../components/Note.svelte';
  import PresenceField from '../components/PresenceField.svelte';
  import { actionFirst } from '../platform';
  import { strings } from '../strings';
  import type { Queue } from './queue.svelte';
  import { GRANT_MINUTES, type Review } from './review.svelte';

  const { queue, review = $bindable() }: { queue: Queue; review: Review } = $props();
  const { verb, irreversible, grantable, folder, details } = $derived(review.approval);

  /** Long enough that a click or key meant for something else finds the button asleep. */
  const WAKE_MS = 1000;

  let visibility = $state<DocumentVisibilityState>();
  let awakeFor = $state<number>();
  let noteField = $state<HTMLInputElement>();

  const someSkipped = $derived(review.ticked < review.ticks.length);
  const asleep = $derived(awakeFor !== queue.raised || queue.busy || (someSkipped && review.ticked === 0));

  $effect(() => {
    const { raised } = queue;
    awakeFor = undefined;
    if (visibility !== 'visible') return;
    // The second starts with the first frame that shows the request.
    let timer: number | undefined;
    const frame = requestAnimationFrame(() => (timer = window.setTimeout(() => (awakeFor = raised), WAKE_MS)));
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  });

  async function addNote() {
    review.note = '';
    await tick();
    noteField?.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Escape' && !event.repeat && !event.isComposing) void queue.refuse(review);
  }
</script>

<svelte:window {onkeydown} />
<svelte:document bind:visibilityState={visibility} />

{#snippet refuse()}
  <Button asleep={queue.busy} aria-keyshortcuts="Escape" onpress={() => queue.refuse(review)}>
    {strings.answer.refuse}
  </Button>
{/snippet}

{#snippet approve()}
  <Button
    look={irreversible && details.kind === 'change' ? 'danger' : 'primary'}
    guarded
    {asleep}
    onpress={() => queue.approve(review, false)}
  >
    {verb}
  </Button>
{/snippet}

<footer aria-busy={queue.busy}>
  {#if typeof folder === 'string'}
    <Field label={strings.answer.folder} hint={strings.answer.folderHint} bind:value={review.folder} />
  {/if}
  {#if review.note !== undefined}
    <input
      placeholder={strings.answer.note}
      aria-label={strings.answer.note}
      maxlength="500"
      bind:value={review.note}
      bind:this={noteField}
    />
  {/if}
  {#if grantable}
    <label><input type="checkbox" bind:checked={review.grant} />{strings.answer.grant(grantable, GRANT_MINUTES)}</label>
  {/if}
  <PresenceField bind:presence={review.presence} />
  {#if review.problem}<Note role="alert" tone="danger" text={review.problem} />{/if}
  <div class="row">
    {#if review.note === undefined}
      <span class="add"><Button look="quiet" onpress={addNote}>{strings.answer.addNote}</Button></span>
    {/if}
    <span class="status muted" role="status">
      {#if queue.busy}
        {strings.common.working}
      {:else if someSkipped}
        {strings.answer.selected(review.ticked, review.ticks.length)}
      {/if}
    </span>
    <div class="buttons">
      {@render (actionFirst ? approve : refuse)()}
      {#if details.kind === 'mails' && details.sends}
        <Button guarded {asleep} onpress={() => queue.approve(review, true)}>
          {strings.answer.keepAsDraft(details.mails.length)}
        </Button>
      {/if}
      {@render (actionFirst ? refuse : approve)()}
    </div>
  </div>
</footer>

<style>
  footer {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 14px var(--gutter) 16px;
    border-top: 1px solid var(--line);
  }

  label,
  .row,
  .buttons {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .row,
  .buttons {
    flex-wrap: wrap;
    justify-content: end;
  }

  .add {
    margin-inline: -5px;
  }

  .status {
    flex: 1;
    font-size: var(--small);
    text-align: end;
    white-space: nowrap;
  }
</style>
