<!-- @component Sets Drawbridge up, or adds an account: one thing a page. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Overview } from '../api/model';
  import Icon from '../components/Icon.svelte';
  import Rail from '../components/Rail.svelte';
  import Apps from '../main/agents/Apps.svelte';
  import { useSession } from '../main/session.svelte';
  import { strings } from '../strings';
  import { Answers } from './answers.svelte';
  import Find from './Find.svelte';
  import Finish from './Finish.svelte';
  import Login from './Login.svelte';
  import Preset from './Preset.svelte';
  import Proof from './Proof.svelte';
  import Step from './Step.svelte';
  import Storage from './Storage.svelte';
  import Trust from './Trust.svelte';

  const { overview, first }: { overview: Overview; first: boolean } = $props();
  const session = useSession();
  const words = strings.wizard;

  let answers = $state(untrack(() => new Answers(session, overview, first)));
  const step = $derived(answers.steps[answers.place]);
</script>

<Rail label={words.label}>
  {#snippet rail()}
    <ol>
      {#each answers.steps as one, place (one)}
        {const done = $derived(place < answers.place)}
        <li aria-current={one === step && 'step'}>
          <b data-tone={done ? 'good' : undefined}>
            {#if done}<Icon name="check" />{:else}{place + 1}{/if}
          </b>
          <span class="roomy">{words.steps[one]}</span>
        </li>
      {/each}
    </ol>
  {/snippet}
  {#if step === 'find'}
    <Find bind:answers />
  {:else if step === 'certificate'}
    <Trust {answers} />
  {:else if step === 'login'}
    <Login bind:answers taken={overview.accounts.map(({ id }) => id)} />
  {:else if step === 'preset'}
    <Preset bind:answers />
  {:else if step === 'proof'}
    <Proof bind:answers />
  {:else if step === 'storage'}
    <Storage bind:answers />
  {:else if step === 'agents'}
    <Step {answers} words={words.agents}><Apps /></Step>
  {:else}
    <Finish {answers} />
  {/if}
</Rail>

<style>
  li {
    display: flex;
    align-items: center;
    gap: 10px;
    height: 36px;
    padding: 0 7px;
    color: var(--muted);
  }

  b {
    display: grid;
    flex: none;
    place-items: center;
    width: 22px;
    height: 22px;
    border-radius: 50%;
    font-size: 0.85rem;
    font-weight: 600;
  }

  b:not([data-tone]) {
    box-shadow: inset 0 0 0 1px var(--edge);
  }

  [aria-current='step'] {
    color: var(--text);
    font-weight: 600;
  }

  li[aria-current='step'] b {
    background: var(--accent);
    box-shadow: none;
    color: var(--on-fill);
  }
</style>
