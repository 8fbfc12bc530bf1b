<!-- @component A check that turns green at an agent's first call, and starting at login. -->
<script lang="ts">
  import Badge from '../components/Badge.svelte';
  import Card from '../components/Card.svelte';
  import Copyable from '../components/Copyable.svelte';
  import Row from '../components/Row.svelte';
  import { follow, useSession } from '../main/session.svelte';
  import StartAtLogin from '../main/StartAtLogin.svelte';
  import { strings } from '../strings';
  import type { Answers } from './answers.svelte';
  import Step from './Step.svelte';

  const { answers }: { answers: Answers } = $props();
  const session = useSession();
  const words = strings.wizard.finish;
  const clients = follow(() => ({ call: 'clients' }));
  const heard = $derived(clients.reply?.value?.find(({ last_call }) => last_call !== null));
</script>

<Step {answers} {words}>
  <Copyable text={words.prompt} />
  <Card>
    <div role="status">
      <Row
        title={heard ? words.heard(heard.id) : words.waiting}
        detail={heard ? words.heardDetail : words.waitingDetail}
      >
        {#snippet lead()}<Badge large tone={heard ? 'good' : 'accent'} icon={heard && 'check'} />{/snippet}
      </Row>
    </div>
  </Card>
  {#if session.host.desktop}<Card><StartAtLogin /></Card>{/if}
</Step>

<style>
  div {
    padding-block: 6px;
  }
</style>
