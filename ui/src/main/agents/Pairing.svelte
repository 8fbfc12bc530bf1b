<!-- @component Pairs an agent, or changes or revokes one. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Client, ToolSet } from '../../api/model';
  import Button from '../../components/Button.svelte';
  import Card from '../../components/Card.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Field from '../../components/Field.svelte';
  import Row from '../../components/Row.svelte';
  import Switch from '../../components/Switch.svelte';
  import { strings } from '../../strings';
  import { useSession } from '../session.svelte';

  interface Props {
    client: Client | undefined;
    ontoken: (token: string | null) => void;
    onclose: () => void;
  }

  const { client, ontoken, onclose }: Props = $props();
  const session = useSession();
  const words = strings.agents;

  let name = $state(untrack(() => client?.id ?? ''));
  let tools = $state.raw<ToolSet[]>(untrack(() => client?.tools ?? ['mail']));
  let wantsToken = $state(false);

  const verb = $derived(!client ? words.pairVerb : client.revoked ? words.pairAgain : strings.common.save);
  const tokenLabel = $derived(client?.http_token ? words.newToken : words.token);

  async function submit() {
    if (tools.length === 0) return words.noTools;
    const { value, failure } = await session.act({
      call: 'add_client',
      name: name.trim(),
      tools,
      http_token: wantsToken,
    });
    if (!failure) ontoken(value);
    return failure?.message;
  }

  async function revoke() {
    await session.order({ call: 'revoke_client', name });
    onclose();
  }
</script>

<Dialog title={client?.id ?? words.pairTitle} {verb} {submit} {onclose}>
  {#if !client}<Field label={words.name} hint={words.nameHint} bind:value={name} />{/if}
  <Card title={words.tools}>
    {#each Object.keys(words.toolSets) as ToolSet[] as set (set)}
      {const [title, detail] = $derived(words.toolSets[set])}
      <Row {title} {detail}>
        <Switch
          label={title}
          on={tools.includes(set)}
          onchange={(on) => (tools = on ? [...tools, set] : tools.filter((other) => other !== set))}
        />
      </Row>
    {/each}
  </Card>
  <Card>
    <Row title={tokenLabel} detail={words.tokenDetail}>
      <Switch label={tokenLabel} on={wantsToken} onchange={(on) => (wantsToken = on)} />
    </Row>
  </Card>
  {#snippet aside()}
    {#if client && !client.revoked}<Button look="danger" onpress={revoke}>{words.revoke}</Button>{/if}
  {/snippet}
</Dialog>
