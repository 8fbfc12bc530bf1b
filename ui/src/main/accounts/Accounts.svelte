<!-- @component The accounts. -->
<script lang="ts">
  import type { Overview } from '../../api/model';
  import Button from '../../components/Button.svelte';
  import Empty from '../../components/Empty.svelte';
  import Sheet from '../../components/Sheet.svelte';
  import { strings } from '../../strings';
  import { useSession } from '../session.svelte';
  import Account from './Account.svelte';

  const { overview }: { overview: Overview } = $props();
  const session = useSession();
  const words = strings.accounts;
</script>

<Sheet title={strings.nav.pages.accounts} lead={words.lead}>
  {#snippet aside()}
    {#if !overview.proof.waived}<Button onpress={() => (session.wizard = 'another')}>{words.add}</Button>{/if}
  {/snippet}
  {#each overview.accounts as standing (standing.id)}
    <Account {standing} />
  {:else}
    <Empty icon="mail" title={words.none} detail={words.noneDetail} />
  {/each}
</Sheet>
