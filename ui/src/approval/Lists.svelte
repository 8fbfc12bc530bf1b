<!-- @component Lists to leave, each with the host or address that will hear of it. -->
<script lang="ts">
  import type { ListPreview } from '../api/model';
  import Inert from '../components/Inert.svelte';
  import Person from '../components/Person.svelte';
  import { strings } from '../strings';

  const { lists, ticks = $bindable() }: { lists: ListPreview[]; ticks: boolean[] } = $props();
</script>

<ul class="paper" aria-label={strings.lists.count(lists.length)}>
  {#each lists as list, place (place)}
    <li>
      <label>
        {#if lists.length > 1}<input type="checkbox" bind:checked={ticks[place]} />{/if}
        <span class={['list', { skipped: !ticks[place] }]}>
          <span><Person address={list.sender} /></span>
          <span>
            <span class="muted">{list.one_click ? strings.lists.oneClick : strings.lists.byMail}</span>
            <Inert text={list.target} />
          </span>
          <span class="request muted"><Inert text={list.request} /></span>
        </span>
      </label>
    </li>
  {/each}
</ul>

<style>
  li + li {
    border-top: 1px solid var(--line);
  }

  label {
    display: flex;
    gap: 12px;
    padding: 10px 14px;
  }

  input {
    margin-top: 2px;
  }

  .list {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    overflow: clip;
  }

  .skipped {
    opacity: 0.5;
  }

  .request {
    font-size: var(--small);
  }
</style>
