<!-- @component A row with a value to type. It is saved at Return, or when the field is left. -->
<script lang="ts">
  import type { Reply } from '../api/owner';
  import Note from '../components/Note.svelte';
  import Row from '../components/Row.svelte';
  import { strings } from '../strings';

  interface Props {
    title: string;
    detail: string;
    marked?: boolean;
    /** A list gets the whole width. */
    list: boolean;
    value: string;
    save: (text: string) => Promise<Reply<unknown>>;
  }

  const { title, detail, marked, list, value, save }: Props = $props();
  const id = $props.id();

  let text = $derived(value);
  let problem = $state('');

  async function onchange() {
    const { failure } = await save(text);
    problem = failure?.message ?? '';
    // What was refused stays, to be corrected. Otherwise the field shows what holds.
    if (!problem) text = value;
  }
</script>

{#snippet field()}
  <input
    class={{ short: !list }}
    dir="auto"
    spellcheck="false"
    placeholder={list ? strings.policy.none : ''}
    aria-label={title}
    aria-invalid={problem !== ''}
    aria-describedby={id}
    bind:value={text}
    {onchange}
  />
{/snippet}

<Row {title} {detail} {marked}>
  {#if !list}{@render field()}{/if}
  {#snippet below()}
    {#if list}{@render field()}{/if}
    {#if problem}<Note {id} role="alert" tone="danger" text={problem} />{/if}
  {/snippet}
</Row>

<style>
  input.short {
    width: 92px;
    padding-block: 4px;
    text-align: end;
  }
</style>
