<!-- @component The body of an outgoing message, or the owner's own wording and what stays beneath it. -->
<script lang="ts">
  import type { Edit, MailPreview } from '../api/model';
  import Inert from '../components/Inert.svelte';
  import { strings } from '../strings';

  let { mail, edit = $bindable() }: { mail: MailPreview; edit: Edit | undefined } = $props();

  /** What follows the editable text; unknown where formatting has made the two differ. */
  const kept = $derived.by(() => {
    const [body = '', own = ''] = [mail.body, mail.editable ?? ''].map((text) => text.replaceAll('\r\n', '\n').trim());
    return body.startsWith(own) ? body.slice(own.length).trim() : undefined;
  });
</script>

{#if edit}
  <div class="text">
    <textarea
      class="editor"
      dir="auto"
      rows="7"
      aria-label={strings.mail.text}
      bind:value={edit.text}
      {@attach (field) => field.focus()}></textarea>
    {#if kept}<Inert multiline text={kept} />{/if}
  </div>
  {#if kept === undefined}
    <p>{strings.mail.beforeEdit}</p>
    <div class="text muted"><Inert multiline text={mail.body} /></div>
  {/if}
{:else}
  {#if mail.html}<p>{strings.mail.html}</p>{/if}
  <div class="text" data-field="body">
    {#if mail.body}<Inert multiline text={mail.body} />{:else}<i class="muted">{strings.mail.noText}</i>{/if}
  </div>
{/if}

<style>
  .text {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    padding: 14px;
  }

  textarea {
    resize: vertical;
  }

  p {
    padding: 5px 14px;
    background: var(--sunken);
    color: var(--muted);
    font-size: var(--small);
  }
</style>
