<!-- @component One request: who asks, all that will happen, and the answers. Only the middle scrolls. -->
<script lang="ts">
  import Note from '../components/Note.svelte';
  import Scroller from '../components/Scroller.svelte';
  import { strings } from '../strings';
  import Answers from './Answers.svelte';
  import Change from './Change.svelte';
  import Heading from './Heading.svelte';
  import Lists from './Lists.svelte';
  import Mail from './Mail.svelte';
  import type { Queue } from './queue.svelte';
  import type { Review } from './review.svelte';

  let { queue, review }: { queue: Queue; review: Review } = $props();
  const { details, reasons, irreversible } = $derived(review.approval);
</script>

<div>
  <Heading {queue} {review} />
  <Scroller label={strings.request.details}>
    {#if queue.replaced}<Note role="alert" tone="warning" text={strings.request.replaced} />{/if}
    <ul aria-label={strings.request.reasons}>
      {#each reasons as text, index (index)}<li><Note icon="shield" {text} /></li>{/each}
      {#if irreversible && details.kind === 'change'}
        <li><Note tone="danger" text={strings.request.irreversible} /></li>
      {/if}
    </ul>
    {#if details.kind === 'mails'}
      {#each details.mails as mail, place (place)}
        <Mail
          {mail}
          {place}
          total={details.mails.length}
          bind:ticked={review.ticks[place]}
          bind:edit={review.edits[place]}
        />
      {/each}
    {:else if details.kind === 'lists'}
      <Lists lists={details.lists} bind:ticks={review.ticks} />
    {:else}
      <Change facts={details.facts} messages={details.messages} />
    {/if}
  </Scroller>
  <Answers {queue} bind:review />
</div>

<style>
  div {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  ul {
    display: grid;
    gap: 5px;
  }

  ul:not(:has(li)) {
    display: none;
  }
</style>
