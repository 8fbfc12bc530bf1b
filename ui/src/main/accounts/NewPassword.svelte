<!-- @component Takes the password that Bridge has made anew. -->
<script lang="ts">
  import Dialog from '../../components/Dialog.svelte';
  import Field from '../../components/Field.svelte';
  import { strings } from '../../strings';
  import { useSession } from '../session.svelte';

  const { account, onclose }: { account: string; onclose: () => void } = $props();
  const session = useSession();
  const words = strings.wizard.login;

  let password = $state('');

  async function submit() {
    return (await session.act({ call: 'reconnect', account, password: password.trim(), ports: null })).failure?.message;
  }
</script>

<Dialog title={strings.accounts.newPasswordTitle} verb={strings.common.save} {submit} {onclose}>
  <Field type="password" label={words.password} hint={words.passwordHint} bind:value={password} />
</Dialog>
