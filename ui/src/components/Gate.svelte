<!-- @component A page that goes no further without proof of presence. It approves nothing, so Return submits it. -->
<script lang="ts">
  import type { Failure, Proof, ProofMethods } from '../api/model';
  import Button from './Button.svelte';
  import { Presence } from './presence.svelte';
  import PresenceField from './PresenceField.svelte';
  import Screen from './Screen.svelte';

  interface Props {
    words: { title: string; detail: string; verb: string };
    methods: ProofMethods;
    pass: (proof: Proof | null) => Promise<Failure | undefined>;
  }

  const { words, methods, pass }: Props = $props();

  // svelte-ignore state_referenced_locally (what is being typed must outlast a new overview)
  let presence = $state(new Presence(methods));

  $effect(() => presence.field?.focus());

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void presence.offer(pass);
  }
</script>

<Screen title={words.title} detail={words.detail}>
  <form {onsubmit}>
    <PresenceField bind:presence />
    <Button type="submit" look="primary" asleep={presence.busy}>{words.verb}</Button>
  </form>
</Screen>

<style>
  form {
    display: grid;
    gap: 10px;
    width: min(100%, 280px);
    text-align: start;
  }
</style>
