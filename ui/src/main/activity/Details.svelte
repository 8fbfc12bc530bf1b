<!-- @component One call in full: who made it, why it was decided so, its mail, and Undo. -->
<script lang="ts">
  import type { Activity, Inspection } from '../../api/model';
  import type { Reply } from '../../api/owner';
  import Change from '../../approval/Change.svelte';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import { instant, number } from '../../format';
  import { strings } from '../../strings';
  import { settingBehind } from '../policy/keys';
  import { useSession } from '../session.svelte';

  const { call, onclose }: { call: Activity; onclose: () => void } = $props();
  const session = useSession();
  const words = strings.activity;
  const setting = $derived(call.verdict === 'deny' && call.rule ? settingBehind(call.rule) : undefined);

  // It is asked for once, since the mail may have to come from Bridge.
  let inspection = $state.raw<Reply<Inspection>>();
  $effect(() => void session.look({ call: 'inspect', row: call.id }).then((answer) => (inspection = answer)));

  function plain(value: unknown): string {
    if (Array.isArray(value)) return value.map(plain).join(', ');
    if (typeof value === 'number') return number(value);
    if (typeof value === 'boolean') return value ? words.yes : words.no;
    if (typeof value !== 'object') return typeof value === 'string' ? value : '';
    const fields = Object.entries(value ?? {}).map(([key, field]) => [words.spelled(key), plain(field)]);
    return fields.flatMap(([label, text]) => (text ? `${label}: ${text}` : [])).join(' · ');
  }

  const facts = $derived.by(() => {
    const { time, caller, account, status, verdict, rule, approved_by, detail } = call;
    const lines: [string, string | null | undefined][] = [
      [words.when, instant(time)],
      [words.agent, caller.client || words.you],
      [words.program, caller.peer?.program],
      [words.account, account],
      [words.outcome, words.statuses[status]],
      [words.decision, verdict && `${strings.policy.verdicts[verdict]}. ${rule ? strings.policy.why(rule) : ''}`],
      [words.approved, approved_by],
      ...Object.entries(detail).map(([key, value]): [string, string] => [words.spelled(key), plain(value)]),
    ];
    return lines.flatMap(([label, value]) => (value ? [{ label, value }] : []));
  });

  async function undo() {
    const { value, failure } = await session.act({ call: 'undo', operation: call.operation ?? '' });
    if (failure) return failure.message;
    if (value.status !== 'done') return value.message ?? strings.outcome.title(value.status);
    session.say(words.undone);
    return undefined;
  }
</script>

<Dialog
  title={words.tool(call.tool)}
  verb={inspection?.value?.undoable ? words.undo : undefined}
  leave={strings.common.close}
  submit={undo}
  {onclose}
>
  <Change {facts} />
  <Loaded reply={inspection}>
    {#snippet children({ messages })}<Change {messages} total={call.messages.length} />{/snippet}
  </Loaded>
  {#snippet aside()}
    {#if setting}<Button onpress={() => session.go(...setting)}>{words.mend}</Button>{/if}
  {/snippet}
</Dialog>
