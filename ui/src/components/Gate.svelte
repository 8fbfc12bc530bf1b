<!-- @component A page that goes no further without proof of presence. It approves nothing, so Return submits it. -->
<script lang="ts">
  import { untrack } from 'svelte';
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

  let presence = $state(untrack(() => new Presence(methods, true)));
  let busy = $state(false);

  $effect(() => presence.field?.focus());

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const proof = busy ? undefined : presence.take();
    if (proof === undefined) return;
    busy = true;
    const failure = await pass(proof);
    busy = false;
    if (failure) presence.reject(failure.message);
  }
</script>

<Screen title={words.title} detail={words.detail}>
  <form onsubmit={submit}>
    <PresenceField bind:presence />
    <Button type="submit" look="primary" asleep={busy}>{words.verb}</Button>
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
