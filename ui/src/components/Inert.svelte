<!-- @component Text that we did not write. It is never markup or a link, and nothing in it is invisible. -->
<script lang="ts">
  import { codePoints, split } from '../hidden';
  import { strings } from '../strings';

  const { text, multiline = false }: { text: string; multiline?: boolean } = $props();

  const NAMED = 3;

  function name(hidden: string): string {
    const codes = codePoints(hidden);
    const rest = codes.length > NAMED ? [strings.hidden.more(codes.length - NAMED)] : [];
    return [...codes.slice(0, NAMED), ...rest].join(' ');
  }
</script>

<!-- prettier-ignore -->
<bdi class={{ multiline }}>{#each split(text, multiline) as piece, index (index)}{piece.text}{#if piece.hidden}<mark dir="ltr" title={strings.hidden.title}>{name(piece.hidden)}</mark>{/if}{/each}</bdi>

<style>
  bdi {
    overflow-wrap: anywhere;
    cursor: text;
    -webkit-user-select: text;
    user-select: text;
  }

  .multiline {
    display: block;
    /* Stacked accents must not paint over what is around them. */
    overflow: hidden;
    white-space: pre-wrap;
    unicode-bidi: plaintext;
    tab-size: 4;
  }

  mark {
    margin: 0 1px;
    padding: 1px 4px;
    border-radius: 4px;
    background: var(--danger-fill);
    color: var(--danger-text);
    font-size: 0.77rem;
    font-weight: 600;
    white-space: nowrap;
  }
</style>
