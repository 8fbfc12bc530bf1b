<!-- @component One outgoing message, whole: nothing is summarised or cut short. -->
<script lang="ts">
  import type { Edit, MailPreview } from '../api/model';
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import Inert from '../components/Inert.svelte';
  import Person from '../components/Person.svelte';
  import { withoutHidden } from '../hidden';
  import { strings } from '../strings';
  import Files from './Files.svelte';
  import MailText from './MailText.svelte';
  import Recipients from './Recipients.svelte';

  interface Props {
    mail: MailPreview;
    place: number;
    total: number;
    ticked: boolean | undefined;
    edit: Edit | undefined;
  }

  let { mail, place, total, ticked = $bindable(), edit = $bindable() }: Props = $props();
  const name = $derived(strings.mail.place(place + 1, total));

  function toggleEdit() {
    // A field cannot mark hidden characters, so they go: what the owner sees there is what is sent.
    const [subject, text] = [withoutHidden(mail.subject, false), withoutHidden(mail.editable ?? '', true)];
    edit = edit ? undefined : { mail: place, subject, text };
  }

  function onkeydown(event: KeyboardEvent) {
    // Escape only leaves the field, since refusing would throw the owner's own words away.
    if (event.key !== 'Escape' || !(event.target instanceof HTMLElement) || !event.target.matches('.editor')) return;
    event.stopPropagation();
    event.target.blur();
  }
</script>

{#if total > 1}<label><input type="checkbox" bind:checked={ticked} />{name}</label>{/if}
<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys come from its fields) -->
<article class={['paper', { skipped: !ticked }]} aria-label={name} {onkeydown}>
  <dl class="fields">
    <dt>{strings.mail.from}</dt>
    <dd data-field="from"><Person address={mail.from} /></dd>
    {#each ['to', 'cc', 'bcc'] as const as field (field)}
      {#if mail[field].length > 0}
        <dt>{strings.mail[field]}</dt>
        <dd data-field={field}><Recipients recipients={mail[field]} /></dd>
      {/if}
    {/each}
    <dt>{strings.mail.subject}</dt>
    <dd class="subject">
      {#if edit}
        <input class="editor" dir="auto" aria-label={strings.mail.subject} bind:value={edit.subject} />
      {:else if mail.subject}
        <b data-field="subject"><Inert text={mail.subject} /></b>
      {:else}
        <i class="muted">{strings.mail.noSubject}</i>
      {/if}
      {#if mail.editable !== null}
        <Button look="quiet" onpress={toggleEdit}>
          {#if edit}{strings.mail.discardEdit}{:else}<Icon name="pencil" />{strings.mail.edit}{/if}
        </Button>
      {/if}
    </dd>
    {#if mail.files.length > 0}
      <dt>{strings.mail.files}</dt>
      <dd data-field="files"><Files files={mail.files} /></dd>
    {/if}
  </dl>
  <MailText {mail} bind:edit />
</article>

<style>
  label {
    display: flex;
    align-items: center;
    gap: 8px;
    margin: 4px 0 -4px;
    font-weight: 550;
  }

  .skipped {
    opacity: 0.5;
  }

  dl {
    padding: 12px 14px 9px;
    border-bottom: 1px solid var(--line);
  }

  .subject {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 8px;
    margin-inline-end: -5px;
  }

  .subject > :global(button) {
    align-self: start;
    margin-top: -2.5px;
  }

  .subject > .editor + :global(button) {
    align-self: center;
    margin-top: 0;
  }

  b {
    min-width: 0;
    overflow: hidden;
    font-weight: 650;
  }
</style>
