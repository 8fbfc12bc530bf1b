<!-- @component A state, in a word or two. -->
<script lang="ts">
  import type { Tone } from './tone';

  const { text, tone = 'plain' }: { text: string; tone?: Tone } = $props();
</script>

<span data-tone={tone}>{text}</span>

<style>
  span {
    flex: none;
    padding: 1px 8px;
    border-radius: 99px;
    font-size: 0.85rem;
    font-weight: 600;
    white-space: nowrap;
  }
</style>
