<!-- @component Every recipient on a line of its own, with what deserves a second look. -->
<script lang="ts">
  import type { Recipient, Warning } from '../api/model';
  import Note from '../components/Note.svelte';
  import Person from '../components/Person.svelte';
  import { strings } from '../strings';

  const { recipients }: { recipients: Recipient[] } = $props();

  function explain(warning: Warning): string {
    switch (warning.kind) {
      case 'first_time':
        return strings.warning.firstTime;
      case 'look_alike':
        return strings.warning.lookAlike(warning.of);
      case 'reply_to_differs':
        return strings.warning.replyToDiffers(warning.sender);
      case 'only_in_mail':
        return strings.warning.onlyInMail;
    }
  }
</script>

<ul>
  {#each recipients as { address, warnings }, index (index)}
    <li>
      <div><Person {address} /></div>
      {#each warnings as warning, index (index)}
        <Note tone={warning.kind === 'first_time' ? 'warning' : 'danger'} text={explain(warning)} />
      {/each}
    </li>
  {/each}
</ul>

<style>
  ul,
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
  }

  div {
    overflow: clip;
  }
</style>
