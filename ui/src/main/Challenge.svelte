<!-- @component Asks for the passphrase on behalf of one change. -->
<script lang="ts">
  import Dialog from '../components/Dialog.svelte';
  import { Presence } from '../components/presence.svelte';
  import PresenceField from '../components/PresenceField.svelte';
  import { strings } from '../strings';
  import type { Challenge } from './session.svelte';

  const { challenge }: { challenge: Challenge } = $props();

  let presence = $state(new Presence({ system: false, passphrase: true, waived: false }));
</script>

<!-- The session takes the dialog away once the proof is right. -->
<Dialog
  title={strings.proof.title}
  detail={challenge.reason}
  verb={strings.proof.verb}
  submit={() => presence.offer(challenge.pass).then(() => '')}
  onclose={challenge.giveUp}
>
  <PresenceField bind:presence />
</Dialog>
