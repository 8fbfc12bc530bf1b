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
    check: 'M3 8.6 6.4 12 13 4.4',
    close: 'M4 4l8 8M12 4l-8 8',
    plus: 'M8 3v10M3 8h10',
    home: 'M2.2 7.4 8 2.2l5.8 5.2M3.7 6.4v7.3h3V10h2.6v3.7h3V6.4',
    inbox: 'M2 9l1.8-6h8.4L14 9v4H2zM2 9h3.6l.8 1.6h3.2l.8-1.6H14',
    pulse: 'M1.6 8.2h2.6L6 3.2l3.8 9.6 1.8-4.6h2.8',
    agent: 'M3 5.2h10v8H3zM8 5.2V2.6M6 8.6v1M10 8.6v1M1.2 8.4v1.8M14.8 8.4v1.8',
    mail: 'M2 3.5h12v9H2zM2.3 4 8 8.8 13.7 4',
    disk: 'M3 4c0-2.6 10-2.6 10 0s-10 2.6-10 0v8c0 2.6 10 2.6 10 0V4M3 8c0 2.6 10 2.6 10 0',
    sliders: 'M2 4.6h6.4M12 4.6h2M2 11.4h2M7.6 11.4H14M10.2 2.8a1.8 1.8 0 1 0 .01 0M5.8 9.6a1.8 1.8 0 1 0 .01 0',
    sound: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM5.4 8.2l1.8 1.8 3.4-3.8',
    lock: 'M3.5 7.2h9v6.6h-9zM5.4 7.2V4.8a2.6 2.6 0 0 1 5.2 0v2.4',
    pause: 'M5.6 3.4v9.2M10.4 3.4v9.2',
    play: 'M4.8 3 12.6 8l-7.8 5z',
    search: 'M7 2.4a4.6 4.6 0 1 0 .01 0M10.4 10.4l3.4 3.4',
    copy: 'M5.6 5.6h8v8h-8zM10.4 3.4v-1h-8v8h1',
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
