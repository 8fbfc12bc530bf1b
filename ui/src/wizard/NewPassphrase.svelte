<!-- @component A new passphrase, typed twice. -->
<script lang="ts">
  import Field from '../components/Field.svelte';
  import { strings } from '../strings';

  let { passphrase = $bindable(''), optional = false }: { passphrase?: string; optional?: boolean } = $props();
  const words = strings.wizard.proof;
  const LEAST = 8;

  let again = $state(passphrase);
  let problems = $state<[string?, string?]>([]);

  /** The passphrase if it will do; otherwise the fields say why not. */
  export function checked(): string | undefined {
    const short = Array.from(passphrase.trim()).length < LEAST;
    problems = short ? [words.short(LEAST)] : again === passphrase ? [] : [undefined, words.differ];
    return problems.length === 0 ? passphrase : undefined;
  }
</script>

<Field
  type="password"
  label={words.passphrase}
  hint={optional ? words.optional : words.needed(LEAST)}
  problem={problems[0]}
  bind:value={passphrase}
/>
<Field type="password" label={words.again} problem={problems[1]} bind:value={again} />
