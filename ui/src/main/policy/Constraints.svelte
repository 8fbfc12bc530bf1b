<!-- @component Rows for some limits, guards or settings. Each is saved as soon as it is changed. -->
<script lang="ts">
  import type { Place, PolicyView } from '../../api/model';
  import type { Reply } from '../../api/owner';
  import Loaded from '../../components/Loaded.svelte';
  import Row from '../../components/Row.svelte';
  import Switch from '../../components/Switch.svelte';
  import { strings } from '../../strings';
  import { useSession } from '../session.svelte';
  import TextRow from '../TextRow.svelte';
  import { EVERYWHERE, typed } from './keys';

  const {
    reply,
    keys,
    place = EVERYWHERE,
  }: { reply: Reply<PolicyView> | undefined; keys: string[]; place?: Place } = $props();
  const session = useSession();

  const set = (key: string, value: string) =>
    session.act({ call: 'edit_policy', edit: { constraints: { values: [[key, value]], place } } });
</script>

<Loaded {reply}>
  {#snippet children({ constraints })}
    {#each keys.flatMap((key) => constraints.filter(({ id }) => id === key)) as { id, value } (id)}
      {const [title, detail] = $derived(strings.policy.keys[id] ?? [strings.activity.spelled(id), ''])}
      {const marked = $derived(session.marked === id)}
      {#if value === 'true' || value === 'false'}
        <Row {title} {detail} {marked}>
          <Switch
            label={title}
            on={value === 'true'}
            onchange={async (on) => session.report(await set(id, String(on)))}
          />
        </Row>
      {:else}
        <TextRow
          {title}
          {detail}
          {marked}
          list={value.startsWith('[')}
          value={typed(value)}
          save={(text) => set(id, text)}
        />
      {/if}
    {/each}
  {/snippet}
</Loaded>
