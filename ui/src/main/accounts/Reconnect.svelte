<!-- @component Shows what answers at an account's ports now, and pins that. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Account } from '../../api/model';
  import Dialog from '../../components/Dialog.svelte';
  import Field from '../../components/Field.svelte';
  import Note from '../../components/Note.svelte';
  import { strings } from '../../strings';
  import Certificate from '../../wizard/Certificate.svelte';
  import { Finder } from '../../wizard/finder.svelte';
  import PortFields from '../../wizard/PortFields.svelte';
  import { useSession } from '../session.svelte';

  const { account, onclose }: { account: Account; onclose: () => void } = $props();
  const session = useSession();
  const words = strings.accounts;

  let finder = $state(
    new Finder(
      session,
      untrack(() => account),
    ),
  );
  let doubted = $state(false);
  let needsPassword = $state(false);
  let password = $state('');
  $effect(() => finder.watch());

  async function submit() {
    if (!finder.ports || doubted) return '';
    const { ports } = finder;
    const { failure } = await session.act({
      call: 'reconnect',
      account: account.name,
      password: password.trim() || null,
      ports,
    });
    // A Bridge that was set up afresh has a new password too.
    needsPassword ||= failure?.error === 'login_refused';
    return failure?.message;
  }
</script>

<Dialog title={words.reconnectTitle} verb={strings.wizard.certificate.verb} {submit} {onclose}>
  <PortFields bind:finder />
  {#if finder.ports?.imap.pin === account.imap.pin}
    <Note tone="good" icon="check" text={words.unchanged} />
  {:else if finder.ports}
    <Note tone="warning" text={words.changed} />
  {/if}
  {#if finder.ports}<Certificate ports={finder.ports} bind:doubted />{/if}
  {#if needsPassword}<Field type="password" label={words.password} bind:value={password} />{/if}
</Dialog>
