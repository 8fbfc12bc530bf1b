<!-- @component An address. Anyone can choose the name, so the address itself comes first and stands out. -->
<script lang="ts">
  import type { Address } from '../api/model';
  import Inert from './Inert.svelte';

  const { address }: { address: Address } = $props();
</script>

<span class="email"><Inert text={address.email} /></span>
{#if address.name}<span class="name muted"><Inert text={address.name} /></span>{/if}

<style>
  .email {
    margin-inline-end: 3px;
    font-weight: 550;
  }
</style>
