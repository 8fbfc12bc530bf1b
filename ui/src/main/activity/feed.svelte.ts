import type { Activity, Failure, Status } from '../../api/model';
import type { Session } from '../session.svelte';

const PAGE = 500;

/** The rows that match one search, newest first, fetched a page at a time. */
export class Feed {
  rows = $state.raw<Activity[]>();
  failure = $state.raw<Failure>();
  readonly filtered: boolean;

  readonly #fetch: (before: number | null) => Promise<Activity[] | undefined>;
  #ended = false;
  #busy = false;

  constructor(session: Session, text: string, client: string | null, status: Status | null) {
    const words = text.split(/\s+/).filter(Boolean);
    const filter = { client, status, account: null, tool: null, since: null, limit: PAGE };
    this.filtered = words.length > 0 || client !== null || status !== null;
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
    this.rows = (await this.#fetch(null)) ?? this.rows;
  }

  /** Adds the next page, if there is one. */
  async older(): Promise<void> {
    const last = this.rows?.at(-1);
    const page = last && !this.#ended ? await this.#fetch(last.id) : undefined;
    if (page) this.rows = this.rows?.concat(page);
  }
}
