<!-- @component What an edit of the policy file would allow, once the owner accepts it. -->
<script lang="ts">
  import Badge from '../../components/Badge.svelte';
  import Button from '../../components/Button.svelte';
  import Card from '../../components/Card.svelte';
  import Note from '../../components/Note.svelte';
  import Row from '../../components/Row.svelte';
  import { strings } from '../../strings';
  import { useSession } from '../session.svelte';

  const { changes }: { changes: string[] } = $props();
  const session = useSession();
  const words = strings.policy.file;
</script>

{#if changes.length > 0}
  <Card>
    <Row title={words.title}>
      {#snippet lead()}<Badge tone="warning" icon="warning" />{/snippet}
      <Button small guarded onpress={() => session.order({ call: 'reload_policy', shown: changes })}>
        {words.verb}
      </Button>
      {#snippet below()}{#each changes as text, index (index)}<Note icon="plus" {text} />{/each}{/snippet}
    </Row>
  </Card>
{/if}
