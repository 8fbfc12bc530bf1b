<!-- @component What is asked and by whom, the time left, and the way through the queue. -->
<script lang="ts">
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import Inert from '../components/Inert.svelte';
  import Logo from '../components/Logo.svelte';
  import { now } from '../clock';
  import { span } from '../format';
  import { strings } from '../strings';
  import type { Queue } from './queue.svelte';
  import type { Review } from './review.svelte';

  const { queue, review }: { queue: Queue; review: Review } = $props();
  const { summary, client, program, account, expires } = $derived(review.approval);
  const place = $derived(queue.reviews.indexOf(review));
</script>

{#snippet turn(icon: 'left' | 'right', label: string, other: Review | undefined)}
  <Button look="quiet" aria-label={label} asleep={!other} onpress={() => queue.show(other)}>
    <Icon name={icon} />
  </Button>
{/snippet}

<div class="heading">
  <div class="title">
    <Logo size={44} />
    <div class="summary">
      <h1 aria-live="polite"><Inert text={summary} /></h1>
      <p class="muted" role="timer">
        <Icon name="clock" />
        {strings.request.timeLeft(span(expires - now()))}
      </p>
    </div>
    {#if queue.reviews.length > 1 && place >= 0}
      <nav aria-label={strings.queue.label}>
        {@render turn('left', strings.queue.previous, queue.reviews[place - 1])}
        <span aria-live="polite">{strings.queue.place(place + 1, queue.reviews.length)}</span>
        {@render turn('right', strings.queue.next, queue.reviews[place + 1])}
      </nav>
    {/if}
  </div>
  <dl class="fields">
    <dt>{strings.request.asker}</dt>
    <dd>
      <b><Inert text={client || strings.app} /></b>
      {#if program}<span class="muted" title={strings.request.program}><Inert text={program} /></span>{/if}
    </dd>
    {#if account}
      <dt>{strings.request.account}</dt>
      <dd><b><Inert text={account} /></b></dd>
    {/if}
  </dl>
</div>

<style>
  .heading {
    flex: none;
    /* However long a name is, it cannot push the details or the buttons away. */
    max-height: 35vh;
    padding: 18px var(--gutter) 14px;
    overflow: hidden auto;
    border-bottom: 1px solid var(--line);
  }

  .title {
    display: flex;
    align-items: start;
    gap: 14px;
  }

  .summary {
    flex: 1;
    min-width: 0;
  }

  p {
    margin-top: 3px;
    font-size: var(--small);
  }

  nav {
    display: flex;
    align-items: center;
    gap: 2px;
    border-radius: 7px;
    background: var(--sunken);
    font-size: var(--small);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  dl {
    row-gap: 2px;
    margin-top: 12px;
  }

  b {
    margin-inline-end: 3px;
    font-weight: 550;
  }
</style>
