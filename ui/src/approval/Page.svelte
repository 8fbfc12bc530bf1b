<!-- @component The approval page: one request at a time, or why there is none. -->
<script lang="ts">
  import Gate from '../components/Gate.svelte';
  import Screen from '../components/Screen.svelte';
  import { strings } from '../strings';
  import Outcome from './Outcome.svelte';
  import type { Queue } from './queue.svelte';
  import Request from './Request.svelte';

  const { queue }: { queue: Queue } = $props();
  const view = $derived(queue.view);
</script>

{#if view.kind === 'review'}
  {#key view.review}<Request {queue} review={view.review} />{/key}
{:else if view.kind === 'outcome'}
  <Outcome summary={view.summary} ending={view.ending} close={() => queue.acknowledge()} />
{:else if view.kind === 'locked'}
  <Gate words={strings.unlock} methods={view.methods} pass={(proof) => queue.unlock(proof)} />
{:else if view.kind === 'failed'}
  <Screen title={strings.queue.failed} detail={view.failure.message} />
{:else if view.kind === 'empty'}
  <Screen title={strings.queue.empty} detail={strings.queue.emptyDetail} />
{/if}
