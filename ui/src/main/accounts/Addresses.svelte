<!-- @component An account's own addresses. -->
<script lang="ts">
  import Loaded from '../../components/Loaded.svelte';
  import { strings } from '../../strings';
  import { follow, useSession } from '../session.svelte';
  import TextRow from '../TextRow.svelte';

  const { account }: { account: string } = $props();
  const session = useSession();
  const words = strings.accounts;
  const addresses = follow(() => ({ call: 'addresses', account, add: [], remove: [] }));

  function save(before: string[], text: string) {
    const after = text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    const add = after.filter((address) => !before.includes(address));
    const remove = before.filter((address) => !after.includes(address));
    return session.act({ call: 'addresses', account, add, remove });
  }
</script>

<Loaded reply={addresses.reply}>
  {#snippet children(all)}
    <TextRow
      list
      title={words.addresses}
      detail={words.addressesDetail}
      value={all.join(', ')}
      save={(text) => save(all, text)}
    />
  {/snippet}
</Loaded>
