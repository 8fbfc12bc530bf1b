<!-- @component How much of an account's mail is kept. -->
<script lang="ts" module>
  import type { Depth } from '../api/model';

  /** From the one that keeps most to the one that keeps least. */
  export const DEPTHS: Depth[] = ['index', 'metadata', 'live'];
</script>

<script lang="ts">
  import Choice from '../components/Choice.svelte';
  import { strings } from '../strings';

  const props: { label: string; chosen: Depth; onchoose: (depth: Depth) => void } = $props();
</script>

<Choice options={DEPTHS} words={strings.storage.depths} recommended="index" {...props} />
