<!-- @component How much of an account's mail is kept. -->
<script lang="ts">
  import type { Depth } from '../api/model';
  import Choice from '../components/Choice.svelte';
  import { strings } from '../strings';

  const props: { label: string; chosen: Depth; onchoose: (depth: Depth) => void } = $props();
</script>

<Choice options={['index', 'metadata', 'live']} words={strings.storage.depths} recommended="index" {...props} />
