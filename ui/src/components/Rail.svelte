<!-- @component The window's frame: a rail with the app's name, and the page beside it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { strings } from '../strings';
  import Logo from './Logo.svelte';

  const { label, rail, children }: { label: string; rail: Snippet; children: Snippet } = $props();
</script>

<div class="frame">
  <nav aria-label={label}>
    <p><Logo size={28} /><b class="roomy" aria-hidden="true">{strings.app}</b></p>
    {@render rail()}
  </nav>
  <main>{@render children()}</main>
</div>

<style>
  .frame {
    display: flex;
    flex: 1;
    min-height: 0;
  }

  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 14px;
    width: 208px;
    padding: 16px 10px 12px;
    overflow: hidden auto;
    border-inline-end: 1px solid var(--line);
    background: var(--rail);
  }

  p {
    display: flex;
    align-items: center;
    gap: 9px;
    padding: 0 4px;
    font-size: 1.15rem;
    letter-spacing: -0.01em;
  }

  b {
    font-weight: 650;
  }

  /* In a narrow window the rail keeps its icons, and its words stay for screen readers. */
  @media (max-width: 720px) {
    nav {
      width: 57px;
    }

    nav :global(.roomy) {
      position: absolute;
      width: 1px;
      height: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }
  }
</style>
