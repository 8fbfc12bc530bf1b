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

  async function sync() {
    const answer = await session.act({ call: 'sync', wait: false });
    if (answer.failure) return session.report(answer);
    const { accounts } = answer.value;
    const failure = accounts.find(({ problem }) => problem)?.problem;
    if (failure) session.report({ failure });
    else session.say(accounts.every(({ progress }) => progress.remaining === 0) ? words.synced : words.syncing);
  }
</script>

<Sheet title={strings.nav.pages.accounts} lead={words.lead}>
  {#snippet aside()}
    {#if overview.accounts.length > 0}<Button onpress={sync}>{words.sync}</Button>{/if}
    {#if !overview.proof.waived}<Button onpress={() => (session.wizard = 'another')}>{words.add}</Button>{/if}
  {/snippet}
  {#each overview.accounts as standing (standing.id)}
    <Account {standing} />
  {:else}
    <Empty icon="mail" title={words.none} detail={words.noneDetail} />
  {/each}
</Sheet>
