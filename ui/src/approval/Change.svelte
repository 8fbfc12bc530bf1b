<!-- @component A change: what happens, and every message that it touches. -->
<script lang="ts">
  import type { Fact, MessageRow } from '../api/model';
  import Inert from '../components/Inert.svelte';
  import LongList from '../components/LongList.svelte';
  import Person from '../components/Person.svelte';
  import { day } from '../format';
  import { withoutHidden } from '../hidden';
  import { strings } from '../strings';

  /** With a `total`, the messages may be only some of that many. */
  const {
    facts = [],
    messages = [],
    total = 0,
  }: { facts?: Fact[]; messages?: MessageRow[]; total?: number } = $props();
  const { length } = $derived(messages);
  const count = $derived(length < total ? strings.someMessages(length, total) : strings.messages(length));
</script>

{#if facts.length > 0}
  <dl class="fields paper">
    {#each facts as { label, value }, index (index)}
      <dt>{label}</dt>
      <dd><Inert text={value} /></dd>
    {/each}
  </dl>
{/if}
{#if messages.length > 0}
  <h2>{count}</h2>
  <LongList items={messages} label={count} rowHeight={52}>
    {#snippet row({ from, subject, date, mailbox })}
      <div class="message">
        <span><Person address={from} /></span>
        <span class="aside muted">{day(date)}</span>
        <span title={withoutHidden(subject, false)}>
          {#if subject}<Inert text={subject} />{:else}<i class="muted">{strings.mail.noSubject}</i>{/if}
        </span>
        <span class="aside muted"><Inert text={mailbox} /></span>
      </div>
    {/snippet}
  </LongList>
{/if}

<style>
  dl {
    padding: 12px 14px;
  }

  dd {
    overflow: clip;
    font-weight: 550;
  }

  h2 {
    margin: 2px 0 -4px;
    font-size: inherit;
    font-weight: 550;
  }

  .message {
    display: grid;
    grid-template-columns: minmax(0, 1fr) fit-content(30%);
    align-content: center;
    align-items: baseline;
    column-gap: 12px;
    height: 100%;
    padding: 0 14px;
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .aside {
    font-size: var(--small);
    text-align: end;
  }
</style>
