<!-- @component The pages, and the rail that leads to them. -->
<script lang="ts">
  import type { Component } from 'svelte';
  import type { Overview } from '../api/model';
  import Icon, { type IconName } from '../components/Icon.svelte';
  import Rail from '../components/Rail.svelte';
  import { strings } from '../strings';
  import Accounts from './accounts/Accounts.svelte';
  import Activity from './activity/Activity.svelte';
  import Agents from './agents/Agents.svelte';
  import Approvals from './Approvals.svelte';
  import Automation from './Automation.svelte';
  import Controls from './Controls.svelte';
  import Doctor from './Doctor.svelte';
  import Home from './overview/Overview.svelte';
  import Policy from './policy/Policy.svelte';
  import { useSession, type Page } from './session.svelte';
  import Settings from './Settings.svelte';
  import Storage from './Storage.svelte';

  const { overview }: { overview: Overview } = $props();
  const session = useSession();

  const pages: Record<Page, [IconName, Component<{ overview: Overview }> | Component]> = {
    overview: ['home', Home],
    approvals: ['inbox', Approvals],
    activity: ['pulse', Activity],
    agents: ['agent', Agents],
    automation: ['clock', Automation],
    policy: ['shield', Policy],
    accounts: ['mail', Accounts],
    storage: ['disk', Storage],
    settings: ['sliders', Settings],
    doctor: ['sound', Doctor],
  };
  const Shown = $derived(pages[session.page][1] as Component<{ overview: Overview }>);
</script>

<Rail label={strings.nav.label}>
  {#snippet rail()}
    <ul>
      {#each Object.keys(pages) as Page[] as page (page)}
        <li>
          <button aria-current={page === session.page && 'page'} onclick={() => session.go(page)}>
            <Icon name={pages[page][0]} />
            <span class="roomy">{strings.nav.pages[page]}</span>
            {#if page === 'approvals' && overview.waiting > 0}<b>{overview.waiting}</b>{/if}
          </button>
        </li>
      {/each}
    </ul>
    <Controls {overview} />
  {/snippet}
  <Shown {overview} />
</Rail>

<style>
  ul {
    display: grid;
    gap: 2px;
    margin-bottom: auto;
  }

  button {
    position: relative;
    display: flex;
    align-items: center;
    gap: 10px;
    width: 100%;
    height: 32px;
    padding: 0 11px;
    border: 0;
    border-radius: 8px;
    background: none;
    font-weight: 500;
  }

  button:hover {
    background: rgb(128 140 160 / 14%);
  }

  button[aria-current='page'] {
    background: var(--accent);
    color: var(--on-fill);
  }

  b {
    position: absolute;
    inset-inline-end: 7px;
    min-width: 18px;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--danger);
    color: var(--on-fill);
    font-size: 0.85rem;
    line-height: 18px;
  }

  @media (max-width: 720px) {
    b {
      inset-inline-end: -5px;
      top: -3px;
    }
  }
</style>
