<!-- @component Where Drawbridge stands between agents and mail. -->
<script lang="ts">
  import Badge from '../components/Badge.svelte';
  import Logo from '../components/Logo.svelte';
  import { strings } from '../strings';

  const { agents, bridge, label } = strings.wizard.route;
</script>

<div class="route" role="img" aria-label={label}>
  <p><Badge large icon="agent" />{agents}</p>
  <i></i>
  <p><Logo size={68} /><b>{strings.app}</b></p>
  <i></i>
  <p><Badge large icon="mail" />{bridge}</p>
</div>

<style>
  .route {
    display: flex;
    justify-content: center;
    padding: 6px 0 10px;
  }

  p {
    display: grid;
    flex: 0 1 96px;
    grid-template-rows: 68px auto;
    place-items: center;
    gap: 6px;
    text-align: center;
  }

  b {
    font-weight: 600;
  }

  i {
    flex: 0 1 70px;
    margin-top: 33px;
    border-top: 2px dotted var(--edge);
  }
</style>
