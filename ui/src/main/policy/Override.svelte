<!-- @component Asks where an override is to apply. -->
<script lang="ts">
  import type { Overview, Place } from '../../api/model';
  import Dialog from '../../components/Dialog.svelte';
  import Field from '../../components/Field.svelte';
  import Select from '../../components/Select.svelte';
  import { strings } from '../../strings';
  import { follow } from '../session.svelte';

  const { overview, onchoose, onclose }: { overview: Overview; onchoose: (place: Place) => void; onclose: () => void } =
    $props();
  const words = strings.policy.override;
  const clients = follow(() => ({ call: 'clients' }));
  const orAny = (all: { id: string }[]) => [[null, words.any] as const, ...all.map(({ id }) => [id, id] as const)];

  let client = $state<string | null>(null);
  let account = $state<string | null>(null);
  let mailbox = $state('');
  let tool = $state('');

  function submit() {
    const place = { client, account, mailbox: mailbox.trim() || null, tool: tool.trim() || null };
    if (!Object.values(place).some(Boolean)) return words.empty;
    onchoose(place);
    return undefined;
  }
</script>

<Dialog title={words.title} detail={words.detail} verb={words.verb} {submit} {onclose}>
  <Select label={words.client} options={orAny(clients.reply?.value ?? [])} bind:value={client} />
  <Select label={words.account} options={orAny(overview.accounts)} bind:value={account} />
  <Field label={words.mailbox} hint={words.mailboxHint} bind:value={mailbox} />
  <Field label={words.tool} hint={words.toolHint} bind:value={tool} />
</Dialog>
