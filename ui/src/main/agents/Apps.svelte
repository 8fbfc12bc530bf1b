<!-- @component The MCP clients on this computer, each connected in one click, and an entry for any other. -->
<script lang="ts">
  import type { Found } from '../../api/model';
  import Button from '../../components/Button.svelte';
  import Card from '../../components/Card.svelte';
  import Copyable from '../../components/Copyable.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import Note from '../../components/Note.svelte';
  import Pill from '../../components/Pill.svelte';
  import Row from '../../components/Row.svelte';
  import { strings } from '../../strings';
  import { load, useSession } from '../session.svelte';

  const session = useSession();
  const words = strings.agents;
  const apps = load(() => session.chore({ call: 'apps' }));

  let showing = $state(false);

  async function connect({ id, name }: Found) {
    const known = (await session.look({ call: 'clients' })).value?.find((client) => client.id === id);
    if (!known || known.revoked) {
      const paired = await session.act({ call: 'add_client', name: id, tools: ['mail'], http_token: false });
      if (paired.failure) return session.report(paired);
    }
    await edit({ call: 'connect', app: id }, name);
  }

  async function edit(chore: { call: 'connect' | 'disconnect'; app: Found['id'] }, name: string) {
    const answer = await session.chore(chore);
    if (answer.failure) session.report(answer);
    else session.say(words.restart(name));
    session.revision++;
  }
</script>

<Card title={words.apps}>
  <Loaded reply={apps.reply}>
    {#snippet children(all)}
      {#each all.filter(({ present, entry }) => present || entry) as app (app.id)}
        <Row title={app.name} detail={app.file}>
          {#if app.entry}
            <Pill tone="good" text={words.connected} />
            <Button
              small
              aria-label={words.disconnectOne(app.name)}
              onpress={() => edit({ call: 'disconnect', app: app.id }, app.name)}
            >
              {words.disconnect}
            </Button>
          {:else if !app.problem}
            <Button small look="primary" aria-label={words.connectOne(app.name)} onpress={() => connect(app)}>
              {words.connect}
            </Button>
          {/if}
          {#snippet below()}{#if app.problem}<Note tone="warning" text={app.problem.message} />{/if}{/snippet}
        </Row>
      {:else}
        <Row title={words.noApps} detail={words.noAppsDetail} />
      {/each}
    {/snippet}
  </Loaded>
  <Row title={words.other} detail={words.otherDetail}>
    <Button small onpress={() => (showing = true)}>{words.showEntry}</Button>
  </Row>
</Card>

{#if showing}
  <Dialog title={words.entryTitle} detail={words.entryDetail} onclose={() => (showing = false)}>
    <Loaded reply={session.chore({ call: 'entry' })}>{#snippet children({ text })}<Copyable {text} />{/snippet}</Loaded>
  </Dialog>
{/if}
