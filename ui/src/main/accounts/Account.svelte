<!-- @component One account: how it is doing, how it is reached, and its addresses. -->
<script lang="ts">
  import type { AccountState } from '../../api/model';
  import Badge from '../../components/Badge.svelte';
  import Button from '../../components/Button.svelte';
  import Card from '../../components/Card.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Note from '../../components/Note.svelte';
  import Pill from '../../components/Pill.svelte';
  import Row from '../../components/Row.svelte';
  import Switch from '../../components/Switch.svelte';
  import { strings } from '../../strings';
  import { useSession } from '../session.svelte';
  import Addresses from './Addresses.svelte';
  import { condition, describePorts, describeProgress } from './condition';
  import NewPassword from './NewPassword.svelte';
  import Reconnect from './Reconnect.svelte';

  const { standing }: { standing: AccountState } = $props();
  const session = useSession();
  const words = strings.accounts;
  const { id, account, paused, problem } = $derived(standing);
  const { secret } = $derived(account);
  const kept = $derived(
    'keyring' in secret ? words.inKeyring : words.readFrom('env' in secret ? `$${secret.env}` : secret.file),
  );
  const urgent = (code: string) => (problem?.error === code ? 'primary' : 'plain');

  let open = $state<'ports' | 'password' | 'removal'>();
  const onclose = () => (open = undefined);
  const remove = async () => (await session.act({ call: 'remove_account', account: id })).failure?.message;
</script>

<Card>
  <Row title={id} detail="{account.username} · {describeProgress(standing)}">
    {#snippet lead()}<Badge icon="mail" tone="accent" />{/snippet}
    <Pill {...condition(standing)} />
    {#snippet below()}{#if problem}<Note tone="danger" text={problem.message} />{/if}{/snippet}
  </Row>
  <Row title={words.active} detail={words.activeDetail}>
    <Switch
      label={words.active}
      on={!paused}
      onchange={(on) => session.order({ call: 'set_paused', account: id, paused: !on })}
    />
  </Row>
  <Row title={words.connection} detail={describePorts(account)}>
    <Button small look={urgent('certificate_changed')} onpress={() => (open = 'ports')}>
      {problem?.error === 'certificate_changed' ? words.reviewCertificate : words.reconnect}
    </Button>
  </Row>
  <Row title={words.password} detail={kept}>
    {#if 'keyring' in secret}
      <Button small look={urgent('login_refused')} onpress={() => (open = 'password')}>{words.newPassword}</Button>
    {/if}
  </Row>
  <Addresses account={id} />
  <Row title={words.removal} detail={words.removalDetail}>
    <Button small onpress={() => (open = 'removal')}>{words.remove}</Button>
  </Row>
</Card>

{#if open === 'ports'}
  <Reconnect {account} {onclose} />
{:else if open === 'password'}
  <NewPassword account={id} {onclose} />
{:else if open === 'removal'}
  <Dialog
    danger
    title={words.removeTitle(id)}
    detail={words.removeDetail}
    verb={words.removeVerb}
    submit={remove}
    {onclose}
  />
{/if}
