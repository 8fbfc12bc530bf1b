<!-- @component The switch for starting at login. A browser cannot set that. -->
<script lang="ts">
  import Row from '../components/Row.svelte';
  import Switch from '../components/Switch.svelte';
  import { strings } from '../strings';
  import { useSession } from './session.svelte';

  const session = useSession();
  const { desktop } = session.host;
  const words = strings.settings;

  let on = $state(false);

  async function set(wanted?: boolean) {
    const answer = await desktop?.startAtLogin(wanted);
    if (answer) session.report(answer);
    on = answer?.value ?? on;
  }

  void set();
</script>

{#if desktop}
  <Row title={words.startAtLogin} detail={words.startAtLoginDetail}>
    <Switch label={words.startAtLogin} {on} onchange={set} />
  </Row>
{/if}
