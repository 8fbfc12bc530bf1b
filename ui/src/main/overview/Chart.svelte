<!-- @component Agents' calls, as a bar for each day. -->
<script lang="ts">
  import type { Day } from '../../api/model';
  import { day, dayOfMonth, number } from '../../format';
  import { strings } from '../../strings';

  const { days }: { days: Day[] } = $props();
  const words = strings.overview;
  const KINDS = ['reads', 'changes', 'refusals'] as const;

  const most = $derived(Math.max(0, ...days.map(({ reads, changes, refusals }) => reads + changes + refusals)));
  const describe = ({ start, reads, changes, refusals }: Day) => words.day(day(start), reads, changes, refusals);
</script>

<div class="chart">
  <div class="legend beside small">
    {#each KINDS as kind (kind)}
      <span>
        <i class={kind}></i><span class="muted">{words[kind]}</span>
        <b>{number(days.reduce((sum, one) => sum + one[kind], 0))}</b>
      </span>
    {/each}
  </div>
  <div class="days">
    {#if most === 0}<p class="muted">{words.quiet}</p>{/if}
    {#each days as one (one.start)}
      <div class="day" role="img" aria-label={describe(one)} title={describe(one)}>
        <div class="bar">
          {#each KINDS.filter((kind) => one[kind] > 0) as kind (kind)}
            <div class={kind} style:height="{(100 * one[kind]) / most}%"></div>
          {/each}
        </div>
        <span class="muted">{dayOfMonth(one.start)}</span>
      </div>
    {/each}
  </div>
</div>

<style>
  .chart {
    padding: 14px 18px 10px;
  }

  .legend {
    column-gap: 18px;
  }

  i {
    display: inline-block;
    width: 9px;
    height: 9px;
    margin-inline-end: 6px;
    border-radius: 3px;
  }

  .days {
    position: relative;
    display: flex;
    margin-top: 14px;
  }

  p {
    position: absolute;
    inset: 50px 0 auto;
    text-align: center;
  }

  .day {
    flex: 1;
    font-size: 0.85rem;
    text-align: center;
  }

  .bar {
    display: flex;
    flex-direction: column-reverse;
    gap: 1px;
    height: 130px;
    margin-bottom: 5px;
    padding: 0 18%;
    border-bottom: 1px solid var(--line);
  }

  .bar div {
    min-height: 2px;
  }

  .bar div:last-child {
    border-radius: 4px 4px 0 0;
  }

  .reads {
    background: var(--chart-soft);
  }

  .changes {
    background: var(--accent);
  }

  .refusals {
    background: var(--chart-warm);
  }
</style>
