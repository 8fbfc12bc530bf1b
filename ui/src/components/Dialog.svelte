<!-- @component A modal form. It closes once `submit` has worked, and otherwise says why that has not. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { actionFirst } from '../platform';
  import { strings } from '../strings';
  import Button from './Button.svelte';
  import Inert from './Inert.svelte';
  import Note from './Note.svelte';

  interface Props {
    title: string;
    detail?: string;
    /** Without a verb, the dialog only shows something. */
    verb?: string;
    /** The action cannot be undone, so Return does not take it. */
    danger?: boolean;
    /** The name of the button that leaves it, where "Cancel" could be taken for an action. */
    leave?: string;
    /** Gives what is wrong, or an empty text if that is shown elsewhere; or nothing, once it is done. */
    submit?: () => Promise<string | undefined> | string | undefined;
    onclose: () => void;
    children?: Snippet;
    /** Further buttons, apart from the two answers. */
    aside?: Snippet;
  }

  const { title, detail, verb, danger = false, leave, submit, onclose, children, aside }: Props = $props();
  const id = $props.id();

  let dialog = $state<HTMLDialogElement>();
  let problem = $state<string>();
  let busy = $state(false);

  $effect(() => dialog?.showModal());

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (busy || !verb) return;
    busy = true;
    problem = await submit?.();
    busy = false;
    if (problem === undefined) dialog?.close();
  }
</script>

{#snippet action()}
  {#if verb}<Button type="submit" look={danger ? 'danger' : 'primary'} guarded={danger} asleep={busy}>
      {verb}
    </Button>{/if}
{/snippet}

<dialog aria-labelledby={id} bind:this={dialog} {onclose}>
  <form {onsubmit}>
    <div class="body stack">
      <div>
        <h2 {id}><Inert text={title} /></h2>
        {#if detail}<p class="muted"><Inert multiline text={detail} /></p>{/if}
      </div>
      {@render children?.()}
      {#if problem}<Note role="alert" tone="danger" text={problem} />{/if}
    </div>
    <div class="buttons beside">
      <span class="beside">{@render aside?.()}</span>
      <p class="muted small" role="status">
        {#if busy}{strings.common.working}{/if}
      </p>
      {#if actionFirst}{@render action()}{/if}
      <Button onpress={() => dialog?.close()}>{leave ?? (verb ? strings.common.cancel : strings.common.close)}</Button>
      {#if !actionFirst}{@render action()}{/if}
    </div>
  </form>
</dialog>

<style>
  dialog {
    width: 480px;
    max-width: calc(100vw - 32px);
    max-height: none;
    margin: auto;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--window);
    box-shadow: 0 18px 50px rgb(0 0 0 / 30%);
    color: inherit;
  }

  dialog::backdrop {
    background: rgb(10 14 22 / 45%);
  }

  form {
    display: flex;
    flex-direction: column;
    max-height: calc(100vh - 48px);
  }

  .body {
    padding: var(--gutter) var(--gutter) 6px;
    overflow-y: auto;
  }

  h2 {
    margin-bottom: 3px;
    font-size: 1.2rem;
  }

  .buttons {
    padding: 12px var(--gutter) 18px;
  }

  span {
    margin-inline-end: auto;
  }
</style>
