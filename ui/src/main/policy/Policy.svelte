<!-- @component What agents may do: everywhere, or where an override applies. -->
<script lang="ts">
  import type { Overview, Place, Preset } from '../../api/model';
  import Button from '../../components/Button.svelte';
  import Card from '../../components/Card.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import Select from '../../components/Select.svelte';
  import Sheet from '../../components/Sheet.svelte';
  import { strings } from '../../strings';
  import { follow, useSession } from '../session.svelte';
  import Action from './Action.svelte';
  import Constraints from './Constraints.svelte';
  import Grants from './Grants.svelte';
  import { EVERYWHERE, GROUPS } from './keys';
  import Override from './Override.svelte';
  import Unconfirmed from './Unconfirmed.svelte';

  const { overview }: { overview: Overview } = $props();
  const session = useSession();
  const words = strings.policy;

  let place = $state.raw(EVERYWHERE);
  let adding = $state(false);

  const outline = follow(() => ({ call: 'outline_policy' }));
  const view = follow(() => ({ call: 'show_policy', place }));
  const name = $derived(words.place(place));
  const general = $derived(name === words.place(EVERYWHERE));
  const places = $derived(
    new Map([EVERYWHERE, ...(outline.reply?.value?.rules ?? []), place].map((one) => [words.place(one), one])),
  );
  let preset = $derived(outline.reply?.value?.preset);
  const presets = Object.entries(words.presets).map(([id, [title]]) => [id as Preset, title] as const);

  /** Limits differ by agent and account, but not by folder; by tool, only the rate does. */
  const groups = $derived.by((): [string, string[]][] => {
    if (place.mailbox) return [];
    if (place.tool) return [[words.groups.changes, ['calls_per_minute']]];
    const placed = Object.values(GROUPS).flat();
    const more = (view.reply?.value?.constraints ?? []).map(({ id }) => id).filter((id) => !placed.includes(id));
    const usual = (['sight', 'sending', 'changes', 'files'] as const).map((id): [string, string[]] => [
      words.groups[id],
      GROUPS[id],
    ]);
    return more.length > 0 ? [...usual, [words.groups.more, more]] : usual;
  });

  async function choose(chosen: Preset | null | undefined) {
    preset = chosen;
    const answer = chosen && (await session.act({ call: 'edit_policy', edit: { preset: chosen } }));
    if (!answer?.failure) return;
    session.report(answer);
    preset = outline.reply?.value?.preset;
  }

  async function remove(removed: Place) {
    const answer = await session.act({ call: 'remove_rule', place: removed });
    session.report(answer);
    if (!answer.failure) place = EVERYWHERE;
  }
</script>

<Sheet title={strings.nav.pages.policy} lead={words.lead}>
  <Unconfirmed changes={view.reply?.value?.unconfirmed ?? []} />
  <div class="bar beside">
    <Select
      label={words.appliesTo}
      options={[...places.keys()].map((one) => [one, one] as const)}
      bind:value={() => name, (chosen) => (place = places.get(chosen) ?? EVERYWHERE)}
    />
    {#if general}
      <Select label={words.preset} options={presets} bind:value={() => preset, choose} />
    {:else}
      <Button onpress={() => remove(place)}>{words.override.remove}</Button>
    {/if}
    <span><Button onpress={() => (adding = true)}>{words.override.add}</Button></span>
  </div>
  <Card>
    <Loaded reply={view.reply}>
      {#snippet children({ actions })}{#each actions as row (row.id)}<Action {row} {place} />{/each}{/snippet}
    </Loaded>
  </Card>
  <Grants grants={outline.reply?.value?.grants ?? []} {place} />
  {#each groups as [title, keys] (title + name)}
    <Card {title}><Constraints reply={view.reply} {keys} {place} /></Card>
  {/each}
</Sheet>

{#if adding}<Override {overview} onchoose={(chosen) => (place = chosen)} onclose={() => (adding = false)} />{/if}

<style>
  .bar {
    align-items: end;
    margin-bottom: -8px;
  }

  .bar > :global(label) {
    min-width: 140px;
    max-width: 280px;
  }

  span {
    margin-inline-start: auto;
  }
</style>
