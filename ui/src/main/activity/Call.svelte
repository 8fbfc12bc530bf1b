<!-- @component One row of the record. -->
<script lang="ts">
  import type { Activity } from '../../api/model';
  import Pill from '../../components/Pill.svelte';
  import { moment } from '../../format';
  import { withoutHidden } from '../../hidden';
  import { strings } from '../../strings';
  import { outcome } from './outcome';

  const { call, onopen }: { call: Activity; onopen: () => void } = $props();
  const words = strings.activity;
  const { length } = $derived(call.messages);
  const about = $derived([call.caller.client || words.you, call.account, length > 0 && strings.messages(length)]);
</script>

<button onclick={onopen}>
  <span class="words">
    <b>{withoutHidden(words.tool(call.tool), false)}</b>
    <span class="muted small">{withoutHidden(about.filter(Boolean).join(' · '), false)}</span>
  </span>
  <Pill {...outcome(call.status)} />
  <span class="time muted small">{moment(call.time)}</span>
</button>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 12px;
    width: 100%;
    height: 100%;
    padding: 0 14px;
    border: 0;
    background: none;
    outline-offset: -3px;
    text-align: start;
  }

  button:hover {
    background: rgb(128 140 160 / 10%);
  }

  .words {
    display: grid;
    flex: 1;
  }

  .words > * {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  b {
    font-weight: 550;
  }

  .time {
    min-width: 8.5em;
    text-align: end;
    white-space: nowrap;
  }
</style>
