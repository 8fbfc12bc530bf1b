<!-- @component A certificate's fingerprint, and two ways to compare it with Bridge's own. -->
<script lang="ts">
  import type { Ports } from '../api/model';
  import Button from '../components/Button.svelte';
  import Card from '../components/Card.svelte';
  import Copyable from '../components/Copyable.svelte';
  import Note from '../components/Note.svelte';
  import Row from '../components/Row.svelte';
  import { useSession } from '../main/session.svelte';
  import { strings } from '../strings';

  /** It is `doubted` while the file that was chosen last holds another certificate. */
  let { ports, doubted = $bindable() }: { ports: Ports; doubted: boolean } = $props();
  const session = useSession();
  const words = strings.wizard.certificate;
  const LARGEST = 100_000;

  const { imap, smtp } = $derived(ports);
  const pins = $derived(
    smtp && smtp.pin !== imap.pin
      ? [
          { label: words.of('IMAP'), pin: imap.pin },
          { label: words.of('SMTP'), pin: smtp.pin },
        ]
      : [{ label: words.fingerprint, pin: imap.pin }],
  );

  let chooser = $state<HTMLInputElement>();
  let exported = $state<string>();
  let problem = $state<string>();

  $effect(() => {
    doubted = exported !== undefined && pins.some(({ pin }) => pin !== exported);
  });

  async function compare({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const file = currentTarget.files?.[0];
    if (!file) return;
    const answer =
      file.size > LARGEST ? undefined : await session.look({ call: 'read_certificate', pem: await file.text() });
    exported = answer?.value ?? exported;
    problem = answer ? answer.failure?.message : words.tooLarge;
    currentTarget.value = '';
  }
</script>

{#each pins as { label, pin } (label)}
  <figure class="paper">
    <figcaption class="muted small">{label}</figcaption>
    <code dir="ltr"><span>{pin.slice(0, 48)}</span><span>{pin.slice(48)}</span></code>
  </figure>
{/each}
<Card>
  <Row title={words.compare} detail={words.how}>
    <Button small onpress={() => chooser?.click()}>{words.choose}</Button>
    <input type="file" hidden bind:this={chooser} onchange={compare} />
    {#snippet below()}
      {#if problem ?? doubted}
        <Note role="alert" tone="danger" text={problem ?? words.differs} />
      {:else if exported}
        <Note role="status" tone="good" icon="check" text={words.matches} />
      {/if}
      <p class="muted small">{words.byHand}</p>
      <Copyable text={words.command} />
    {/snippet}
  </Row>
</Card>

<style>
  figure {
    display: grid;
    justify-items: center;
    gap: 6px;
    padding: 16px 14px;
  }

  code {
    display: grid;
    font-size: 1.05rem;
    overflow-wrap: anywhere;
  }
</style>
