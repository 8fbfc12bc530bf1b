import type { Approval, Ending, Failure, Proof, ProofMethods } from '../api/model';
import { ask, proofMethods, type Line } from '../api/owner';
import { Review } from './review.svelte';

/** What the page shows. */
type View =
  | { kind: 'loading' | 'empty' }
  | { kind: 'failed'; failure: Failure }
  | { kind: 'locked'; methods: ProofMethods }
  | { kind: 'outcome'; summary: string; ending: Ending }
  | { kind: 'review'; review: Review };

/** The waiting requests, and the one that is being read. Only the owner, or its own end, puts that one away. */
export class Queue {
  view = $state.raw<View>({ kind: 'loading' });
  reviews = $state.raw<Review[]>([]);
  /** An answer is on its way. */
  busy = $state(false);
  /** The request in view took the place of one that ended while it was being read. */
  replaced = $state(false);
  /** Counts the times that the page has come into view. */
  raised = $state(0);

  readonly #line: Line;
  readonly #onEmpty: (() => void) | undefined;
  #wanted: string | null = null;
  #work: Promise<unknown> = Promise.resolve();
  #refreshQueued = false;

  constructor(line: Line, onEmpty?: () => void) {
    this.#line = line;
    this.#onEmpty = onEmpty;
  }

  /** Says that the page has come into view, perhaps for one request. */
  raise(id: string | null): void {
    this.#wanted = id;
    this.raised++;
    this.refresh();
  }

  /** Turns to another request. */
  show(review: Review | undefined): void {
    if (!review || this.busy) return;
    this.replaced = false;
    this.view = { kind: 'review', review };
  }

  /** Runs the request, or saves its mail as drafts. */
  async approve(review: Review, keepAsDraft: boolean): Promise<void> {
    const proof = review.presence.take();
    if (proof === undefined) return;
    const request = { call: 'approve', id: review.approval.id, consent: review.consent(keepAsDraft) } as const;
    await this.#answer(review, async () => {
      const { value: ending, failure } = await ask(this.#line, request, proof);
      if (ending && ending.status !== 'done' && ending.status !== 'running') this.#report(review, ending);
      return failure;
    });
  }

  /** Refuses the request, with the note if there is one. */
  async refuse(review: Review): Promise<void> {
    const request = { call: 'deny', id: review.approval.id, note: review.note?.trim() || null } as const;
    await this.#answer(review, async () => (await ask(this.#line, request)).failure);
  }

  /** Moves on from an outcome that the owner has read. */
  acknowledge(): void {
    this.view = { kind: 'loading' };
    this.refresh();
  }

  /** Lifts the lock. */
  async unlock(proof: Proof | null): Promise<Failure | undefined> {
    const { failure } = await ask(this.#line, { call: 'unlock' }, proof);
    this.refresh();
    return failure;
  }

  /** Listings and answers take turns, so that no stale listing brings back a request that was answered. */
  #inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.#work.then(step);
    this.#work = done.catch(reportError);
    return done;
  }

  /** Lists the requests again. */
  refresh(): void {
    if (this.#refreshQueued) return;
    this.#refreshQueued = true;
    void this.#inTurn(async () => {
      this.#refreshQueued = false;
      const idle = await this.#load();
      if (!this.busy) this.#settle(idle, false);
    });
  }

  async #answer(review: Review, send: () => Promise<Failure | undefined>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    review.problem = '';
    await this.#inTurn(async () => {
      const failure = await send();
      const idle = await this.#load();
      if (failure?.error === 'proof_required') review.presence.reject(failure.message);
      else if (failure && this.reviews.includes(review)) review.problem = failure.message;
      else if (failure) this.#report(review, { status: 'failed', message: failure.message });
      this.busy = false;
      this.#settle(idle, !failure);
    });
  }

  #report(review: Review, ending: Ending): void {
    this.view = { kind: 'outcome', summary: review.approval.summary, ending };
  }

  /** Fetches the requests, and returns what to show if there are none. */
  async #load(): Promise<View> {
    const { value: overview, failure } = await ask(this.#line, { call: 'overview' });
    if (failure) return this.#without({ kind: 'failed', failure });
    const methods = proofMethods(this.#line, overview);
    const idle: View = overview.locked ? { kind: 'locked', methods } : { kind: 'empty' };

    if (overview.waiting === 0) return this.#without(idle);
    const listing = await ask(this.#line, { call: 'approvals' });
    if (listing.failure) return this.#without(overview.locked ? idle : { kind: 'failed', failure: listing.failure });
    this.reviews = listing.value.map((approval) => this.#review(approval, methods));
    return idle;
  }

  #without(view: View): View {
    this.reviews = [];
    return view;
  }

  /** The review that is under way, unless the request is new or has changed. */
  #review(approval: Approval, methods: ProofMethods): Review {
    const known = this.reviews.find(({ approval: { id, digest } }) => id === approval.id && digest === approval.digest);
    return known ?? new Review(approval, methods, approval.needs_proof || this.#line.surface === 'browser');
  }

  #settle(idle: View, answered: boolean): void {
    if (this.view.kind === 'outcome') return;
    const reading = this.view.kind === 'review' ? this.view.review : undefined;
    const withId = (id?: string | null) => this.reviews.find((review) => review.approval.id === id);
    const chosen = withId(this.#wanted) ?? withId(reading?.approval.id);
    const next = chosen ?? this.reviews[0];
    this.#wanted = null;
    if (!next) {
      this.view = idle;
      if (idle.kind === 'empty') this.#onEmpty?.();
    } else if (next !== reading) {
      this.show(next);
      this.replaced = reading !== undefined && !chosen && !answered;
    }
  }
}
