<!-- @component The files of an outgoing message. -->
<script lang="ts">
  import type { FilePreview } from '../api/model';
  import Icon from '../components/Icon.svelte';
  import Inert from '../components/Inert.svelte';
  import { size } from '../format';

  const { files }: { files: FilePreview[] } = $props();
</script>

<ul>
  {#each files as file, index (index)}
    <li>
      <Icon name="file" />
      <Inert text={file.name} />
      <span class="muted">{size(file.size)} · <Inert text={file.media_type} /></span>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    margin-bottom: 3px;
  }

  li {
    padding: 3px 9px 3px 7px;
    overflow: clip;
    border-radius: 6px;
    background: var(--sunken);
  }

  span {
    margin-inline-start: 3px;
    font-size: var(--small);
  }
</style>
