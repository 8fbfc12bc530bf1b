<!-- @component How Drawbridge starts, locks and asks. -->
<script lang="ts">
  import Button from '../components/Button.svelte';
  import Card from '../components/Card.svelte';
  import Dialog from '../components/Dialog.svelte';
  import Row from '../components/Row.svelte';
  import Sheet from '../components/Sheet.svelte';
  import { strings } from '../strings';
  import NewPassphrase from '../wizard/NewPassphrase.svelte';
  import Constraints from './policy/Constraints.svelte';
  import { EVERYWHERE, GROUPS } from './policy/keys';
  import { follow, useSession } from './session.svelte';
  import StartAtLogin from './StartAtLogin.svelte';

  const session = useSession();
  const words = strings.settings;
  const policy = follow(() => ({ call: 'show_policy', place: EVERYWHERE }));

  let choosing = $state(false);
  let fields = $state<NewPassphrase>();

  async function savePassphrase() {
    const passphrase = fields?.checked();
    if (passphrase === undefined) return '';
    const { failure } = await session.act({ call: 'set_passphrase', passphrase });
    if (failure) return failure.message;
    session.readWith({ passphrase });
    session.say(words.passphraseSaved);
    return undefined;
  }
</script>

<Sheet title={strings.nav.pages.settings} lead={words.lead}>
  {#if !session.methods.waived}
    <Card title={words.general}>
      <StartAtLogin />
      <Row title={words.passphrase} detail={words.passphraseDetail}>
        <Button small onpress={() => (choosing = true)}>
          {session.methods.passphrase ? words.changePassphrase : words.setPassphrase}
        </Button>
      </Row>
    </Card>
  {/if}
  <Card title={words.locking}><Constraints reply={policy.reply} keys={GROUPS.locking} /></Card>
  <Card title={words.requests}><Constraints reply={policy.reply} keys={GROUPS.requests} /></Card>
</Sheet>

{#if choosing}
  <Dialog
    title={words.passphraseTitle}
    verb={strings.common.save}
    submit={savePassphrase}
    onclose={() => (choosing = false)}
  >
    <NewPassphrase bind:this={fields} />
  </Dialog>
{/if}
