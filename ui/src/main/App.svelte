<!-- @component The main window: the wizard, a gate, or the pages. -->
<script lang="ts">
  import type { Proof } from '../api/model';
  import Gate from '../components/Gate.svelte';
  import Screen from '../components/Screen.svelte';
  import { strings } from '../strings';
  import Wizard from '../wizard/Wizard.svelte';
  import Challenge from './Challenge.svelte';
  import Pages from './Pages.svelte';
  import { provideSession, type Session } from './session.svelte';
  import Toast from './Toast.svelte';

  const { session }: { session: Session } = $props();
  // svelte-ignore state_referenced_locally (there is one session for as long as the page lives)
  provideSession(session);

  const overview = $derived(session.overview?.value);
  const pass = (proof: Proof | null) => session.enter(proof);
</script>

{#if session.overview?.failure}
  <main><Screen title={strings.common.failed} detail={session.overview.failure.message} /></main>
{:else if overview?.locked}
  <main><Gate words={strings.unlock} methods={session.methods} {pass} /></main>
{:else if overview && session.wizard}
  <Wizard {overview} first={session.wizard === 'first'} />
{:else if overview && session.needsSignIn}
  <main>
    {#if session.methods.passphrase}
      <Gate words={strings.browser} methods={session.methods} {pass} />
    {:else}
      <Screen title={strings.app} detail={overview.problem?.message ?? strings.browser.noPassphrase} />
    {/if}
  </main>
{:else if overview}
  <Pages {overview} />
{/if}
{#if session.challenge}<Challenge challenge={session.challenge} />{/if}
<Toast />
