<!-- @component A small line drawing in the colour of the text. It decorates, so screen readers skip it. -->
<script lang="ts" module>
  const paths = {
    left: 'M10 3.5 5.5 8l4.5 4.5',
    right: 'M6 3.5 10.5 8 6 12.5',
    down: 'M3.5 6 8 10.5 12.5 6',
    warning: 'M8 2.2 14.3 13.3H1.7zM8 6.6v2.8M8 11.3v.1',
    shield: 'M8 1.8 13.2 3.6v4.2c0 3-2 5.2-5.2 6.5C4.8 13 2.8 10.8 2.8 7.8V3.6z',
    file: 'M9.2 1.8H3.5v12.4h9V5.1zM9 2v3.3h3.3',
    pencil: 'M10.8 2.5l2.7 2.7-7.8 7.8-3.4.7.7-3.4z',
    clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.8V8l2.2 1.4',
  };

  export type IconName = keyof typeof paths;
</script>

<script lang="ts">
  const { name }: { name: IconName } = $props();
</script>

<svg viewBox="0 0 16 16" aria-hidden="true"><path d={paths[name]} /></svg>

<style>
  svg {
    flex: none;
    width: 1.1em;
    height: 1.45em;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
    vertical-align: bottom;
  }
</style>
