<!-- @component How an approved request ended, when it was not plainly done. -->
<script lang="ts">
  import type { Ending } from '../api/model';
  import Button from '../components/Button.svelte';
  import Note from '../components/Note.svelte';
  import Screen from '../components/Screen.svelte';
  import { strings } from '../strings';

  const { summary, ending, close }: { summary: string; ending: Ending; close: () => void } = $props();
</script>

<svelte:window
  onkeydown={(event) => {
    if (event.key === 'Escape') close();
  }}
/>

<Screen title={strings.outcome.title(ending.status)} detail={ending.message ?? ''}>
  <Note tone="warning" text={summary} />
  <Button onpress={close}>{strings.common.close}</Button>
</Screen>
