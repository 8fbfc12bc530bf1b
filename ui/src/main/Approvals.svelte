<!-- @component The waiting requests, just as the approval window shows them. -->
<script lang="ts">
  import Page from '../approval/Page.svelte';
  import { Queue } from '../approval/queue.svelte';
  import { useSession } from './session.svelte';

  const session = useSession();
  const queue = new Queue(session);

  $effect(() => {
    void session.revision;
    queue.refresh();
  });
</script>

<div><Page {queue} /></div>

<style>
  div {
    display: flex;
    flex: 1;
    flex-direction: column;
    width: min(100%, 760px);
    min-height: 0;
    margin-inline: auto;
  }
</style>
