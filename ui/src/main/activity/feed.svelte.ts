import type { Activity, Failure, Status } from '../../api/model';
import { strings } from '../../strings';
import type { Session } from '../session.svelte';

const PAGE = 200;

/** The rows that match one search, newest first, fetched a page at a time. */
export class Feed {
  #fetched = $state.raw<Activity[]>();
  rows = $derived(this.#fetched && merged(this.#fetched));
  failure = $state.raw<Failure>();
  readonly filtered: boolean;

  readonly #fetch: (before: number | null) => Promise<Activity[] | undefined>;
  #ended = false;
  #busy = false;

  constructor(session: Session, text: string, client: string | null, status: Status | null) {
    // The record has a tool's own name, and the list shows another.
    const tool = strings.activity.toolCalled(text.trim()) ?? null;
    const words = tool ? [] : text.split(/\s+/).filter(Boolean);
    const filter = { client, status, tool, account: null, since: null, limit: PAGE };
    this.filtered = text.trim() !== '' || client !== null || status !== null;
    this.#fetch = async (before) => {
      if (this.#busy) return undefined;
      this.#busy = true;
      const { value, failure } = await session.look({ call: 'search_activity', filter, words, before });
      this.#busy = false;
      this.failure = failure;
      if (value) this.#ended = value.length < PAGE;
      return value;
    };
  }

  /** Starts again from the newest row. */
  async newest(): Promise<void> {
    this.#fetched = (await this.#fetch(null)) ?? this.#fetched;
  }

  /** Adds the next page, if there is one. */
  async older(): Promise<void> {
    const last = this.#fetched?.at(-1);
    const page = last && !this.#ended ? await this.#fetch(last.id) : undefined;
    if (page) this.#fetched = this.#fetched?.concat(page);
  }
}

/** A change is on record when it is asked about or starts, and again when it ends. This keeps one row for it. */
function merged(rows: Activity[]): Activity[] {
  const kept: Activity[] = [];
  const places: Record<string, number | undefined> = {};
  for (const row of rows) {
    const key = row.operation && `${row.operation} ${row.tool}`;
    const place = key ? places[key] : undefined;
    const later = place === undefined ? undefined : kept[place];
    if (place !== undefined && later && (row.status === 'running' || row.status === 'approval_pending')) {
      kept[place] = {
        ...later,
        verdict: later.verdict ?? row.verdict,
        rule: later.rule ?? row.rule,
        approved_by: later.approved_by ?? row.approved_by,
        messages: later.messages.length > 0 ? later.messages : row.messages,
        detail: { ...row.detail, ...later.detail },
      };
    } else {
      if (key) places[key] = kept.length;
      kept.push(row);
    }
  }
  return kept;
}
