<!-- @component The check-up, and diagnostics for a bug report. -->
<script lang="ts">
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Card from '../components/Card.svelte';
  import Copyable from '../components/Copyable.svelte';
  import Dialog from '../components/Dialog.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Pill from '../components/Pill.svelte';
  import Row from '../components/Row.svelte';
  import Sheet from '../components/Sheet.svelte';
  import { strings } from '../strings';
  import { useSession } from './session.svelte';

  const session = useSession();
  const words = strings.doctor;
  const tones = { ok: 'good', warning: 'warning', failed: 'danger' } as const;
  const examine = () => session.chore({ call: 'doctor' });

  let checks = $state.raw(examine());
  let reporting = $state(false);
</script>

<Sheet title={strings.nav.pages.doctor} lead={words.lead}>
  {#snippet aside()}<Button onpress={() => (checks = examine())}>{words.again}</Button>{/snippet}
  <Card>
    <Loaded reply={checks}>
      {#snippet children(all)}
        {#each all as { title, detail, health }, index (index)}
          <Row {title} {detail}>
            {#snippet lead()}<Badge tone={tones[health]} icon={health === 'ok' ? 'check' : 'warning'} />{/snippet}
            <Pill tone={tones[health]} text={words.health[health]} />
          </Row>
        {/each}
      {/snippet}
    </Loaded>
  </Card>
  <Card title={words.report}>
    <Row title={words.diagnostics} detail={words.diagnosticsDetail}>
      <Button small onpress={() => (reporting = true)}>{words.show}</Button>
    </Row>
  </Card>
</Sheet>

{#if reporting}
  <Dialog title={words.diagnostics} detail={words.diagnosticsDetail} onclose={() => (reporting = false)}>
    <Loaded reply={session.look({ call: 'diagnostics' })}>
      {#snippet children(report)}<Copyable text={JSON.stringify(report, null, 2)} />{/snippet}
    </Loaded>
  </Dialog>
{/if}
