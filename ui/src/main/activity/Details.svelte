<!-- @component One call in full: who made it, why it was decided so, its mail, and Undo. -->
<script lang="ts">
  import type { Activity } from '../../api/model';
  import Change from '../../approval/Change.svelte';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import { instant } from '../../format';
  import { strings } from '../../strings';
  import { settingBehind } from '../policy/keys';
  import { follow, useSession } from '../session.svelte';

  const { call, onclose }: { call: Activity; onclose: () => void } = $props();
  const session = useSession();
  const words = strings.activity;
  const inspection = follow(() => ({ call: 'inspect', row: call.id }));
  const setting = $derived(call.verdict === 'deny' && call.rule ? settingBehind(call.rule) : undefined);

  const plain = (value: unknown): string =>
    Array.isArray(value) ? value.map(plain).join(', ') : typeof value === 'string' ? value : JSON.stringify(value);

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
  verb={inspection.reply?.value?.undoable ? words.undo : undefined}
  submit={undo}
  {onclose}
>
  <Loaded reply={inspection.reply}>{#snippet children({ messages })}<Change {facts} {messages} />{/snippet}</Loaded>
  {#snippet aside()}
    {#if setting}<Button onpress={() => session.go(...setting)}>{words.mend}</Button>{/if}
  {/snippet}
</Dialog>
