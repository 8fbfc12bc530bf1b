<!-- @component How something ended. Good news goes by itself; a failure stays until it is closed. -->
<script lang="ts">
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import Inert from '../components/Inert.svelte';
  import { strings } from '../strings';
  import { useSession } from './session.svelte';

  const session = useSession();
  const SHOWN_MS = 6000;
  const close = () => (session.toast = undefined);

  $effect(() => {
    if (session.toast?.failed !== false) return;
    const timer = setTimeout(close, SHOWN_MS);
    return () => clearTimeout(timer);
  });
</script>

<div role="status">
  {#if session.toast}
    {const { text, failed } = $derived(session.toast)}
    <p data-tone={failed ? 'danger' : 'good'}>
      <Icon name={failed ? 'warning' : 'check'} />
      <Inert {text} />
      <Button look="quiet" aria-label={strings.common.close} onpress={close}><Icon name="close" /></Button>
    </p>
  {/if}
</div>

<style>
  p {
    position: fixed;
    inset: auto 16px 72px;
    display: flex;
    align-items: center;
    gap: 8px;
    width: fit-content;
    max-width: 560px;
    margin-inline: auto;
    padding: 8px 8px 8px 14px;
    border-radius: var(--radius);
    box-shadow: 0 6px 24px rgb(0 0 0 / 25%);
    font-weight: 550;
  }
</style>
