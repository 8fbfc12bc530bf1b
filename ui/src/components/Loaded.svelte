<!-- @component Shows an answer once it has come, or why it has not. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import type { Reply } from '../api/owner';
  import { strings } from '../strings';
  import Note from './Note.svelte';

  interface Props {
    reply: Reply<Value> | Promise<Reply<Value>> | undefined;
    children: Snippet<[Value]>;
  }

  const { reply, children }: Props = $props();
</script>

{#snippet show(answer?: Reply<Value>)}
  {#if !answer}
    <div class="loading muted" role="status">{strings.common.loading}</div>
  {:else if answer.failure}
    <div><Note role="alert" tone="danger" text={answer.failure.message} /></div>
  {:else}
    {@render children(answer.value)}
  {/if}
{/snippet}

{#await reply}{@render show()}{:then answer}{@render show(answer)}{/await}

<style>
  div {
    padding: 16px 14px;
  }

  /* Most answers come at once, and a flash of this would only distract. */
  .loading {
    animation: wait 0.3s step-end;
  }

  @keyframes wait {
    from {
      visibility: hidden;
    }
  }
</style>
