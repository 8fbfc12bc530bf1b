<!-- @component The one thing that matters most just now, and the way to it. -->
<script lang="ts">
  import type { Overview } from '../../api/model';
  import Badge from '../../components/Badge.svelte';
  import type { Tone } from '../../components/tone';
  import Button from '../../components/Button.svelte';
  import type { IconName } from '../../components/Icon.svelte';
  import Inert from '../../components/Inert.svelte';
  import { strings } from '../../strings';
  import type { Words } from '../../strings/policy';
  import { allPaused } from '../accounts/condition';
  import { useSession, type Page } from '../session.svelte';

  const { overview }: { overview: Overview } = $props();
  const session = useSession();
  const words = strings.overview;

  const [tone, icon, [title, detail], link] = $derived.by((): [Tone, IconName, Words, [string, Page]?] => {
    const { problem, accounts, waiting } = overview;
    const fault = accounts.find((account) => account.problem)?.problem;
    if (waiting > 0) return ['accent', 'inbox', words.waiting(waiting), [words.review, 'approvals']];
    if (problem) return ['danger', 'warning', [words.faulty, problem.message], [words.check, 'doctor']];
    if (fault) return ['warning', 'warning', [words.faulty, fault.message], [words.mend, 'accounts']];
    if (accounts.length === 0) return ['plain', 'mail', words.empty, [words.mend, 'accounts']];
    return allPaused(overview) ? ['plain', 'pause', words.paused] : ['good', 'check', words.ready];
  });
</script>

<div class="banner paper">
  <Badge large {tone} {icon} />
  <div role="status">
    <h2>{title}</h2>
    <p class="muted"><Inert text={detail} /></p>
  </div>
  {#if link}<Button look="primary" onpress={() => session.go(link[1])}>{link[0]}</Button>{/if}
</div>

<style>
  .banner {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 14px;
    padding: 16px 18px;
  }

  [role='status'] {
    flex: 1 1 160px;
  }

  h2 {
    font-size: 1.2rem;
  }
</style>
