import { createContext } from 'svelte';
import type { Call, Chore, Failure, Overview, Proof, ProofMethods, Request } from '../api/model';
import { ask, proofMethods, reply, type Answer, type Host, type Line, type Reply } from '../api/owner';
import { strings } from '../strings';

export type Page = keyof typeof strings.nav.pages;

/** A change that waits for the owner to prove presence. */
export interface Challenge {
  reason: string;
  pass: (proof: Proof | null) => Promise<Failure | undefined>;
  giveUp: () => void;
}

/** How often pages look again by themselves. In a browser each look checks the passphrase, which is slow on purpose. */
const LOOK_AGAIN_MS = { window: 3000, browser: 15_000 };

export const [useSession, provideSession] = createContext<Session>();

/** The main window's state, and its way to the engine. As a `Line`, it adds the proof that reading needs. */
export class Session implements Line {
  overview = $state.raw<Reply<Overview>>();
  page = $state<Page>('overview');
  /** The setting or action on the page that a link led to. */
  marked = $state<string>();
  wizard = $state<'first' | 'another'>();
  /** Grows whenever what a page shows may have changed. */
  revision = $state(0);
  challenge = $state.raw<Challenge>();
  toast = $state.raw<{ text: string; failed: boolean }>();
  /** The passphrase that the wizard has just set, so that its last steps do not ask for it. */
  setupProof: Proof | null = null;

  readonly host: Host;
  readonly surface: Line['surface'];
  /** In a browser: the passphrase, kept for reading alone. */
  #readingProof = $state.raw<Proof | null>(null);
  #refreshes = 0;

  constructor(host: Host) {
    this.host = host;
    this.surface = host.surface;
    void host.watch(
      () => void this.refresh(),
      (page) => {
        if (page && page in strings.nav.pages) this.go(page as Page);
        void this.refresh();
      },
    );
    setInterval(() => document.hidden || this.revision++, LOOK_AGAIN_MS[host.surface]);
  }

  get methods(): ProofMethods {
    const overview = this.overview?.value;
    return overview ? proofMethods(this, overview) : { system: false, passphrase: false, waived: false };
  }

  /** A browser shows nothing until it has the passphrase. */
  get needsSignIn(): boolean {
    return this.surface === 'browser' && !this.methods.waived && !this.#readingProof;
  }

  go(page: Page, marked?: string): void {
    this.page = page;
    this.marked = marked;
  }

  async refresh(): Promise<void> {
    const turn = ++this.#refreshes;
    const now = await ask(this.host, { call: 'overview' });
    const before = this.overview;
    // A steady stream of changes must not starve the first answer, and a late one must not undo a newer.
    if ((before && turn !== this.#refreshes) || JSON.stringify(now) === JSON.stringify(before)) return;
    this.overview = now;
    if (now.value?.waiting !== before?.value?.waiting) this.revision++;
    if (now.value?.configured === false) this.wizard = 'first';
    if (now.value?.locked) this.#readingProof = this.setupProof = null;
    // People open the browser's page to answer, more than for anything else.
    if (!before && this.surface === 'browser' && now.value?.waiting) this.go('approvals');
  }

  send({ request, proof }: Call): Promise<unknown> {
    const kept = request.call === 'approve' || request.call === 'overview' ? null : this.#readingProof;
    return this.host.send({ request, proof: proof ?? kept });
  }

  /** Asks for something that changes nothing. */
  async look<R extends Request>(request: R): Promise<Reply<Answer<R>>> {
    const answer = await ask(this, request);
    // The passphrase has been changed, so the old one is not tried again.
    if (answer.failure?.error === 'proof_required') this.#readingProof = null;
    return answer;
  }

  /** Makes a change, with proof of presence if it needs that. If the owner gives none, the failure has no message. */
  async act<R extends Request>(request: R): Promise<Reply<Answer<R>>> {
    let answer = await ask(this.host, request, this.setupProof);
    const reason = answer.failure?.error === 'proof_required' ? answer.failure.message : undefined;
    if (reason !== undefined && this.methods.system) answer = await ask(this.host, request, 'system');
    if (reason !== undefined && answer.failure?.error === 'proof_required' && this.methods.passphrase) {
      answer = await this.#withPassphrase(request, reason);
    }
    await this.refresh();
    this.revision++;
    return answer;
  }

  /** The same, for a control that has no place of its own to say why it failed. */
  async order(request: Request): Promise<void> {
    this.report(await this.act(request));
  }

  chore<C extends Chore>(chore: C): Promise<Reply<Answer<C>>> {
    return reply(this.host.chore(chore));
  }

  /** Says why something failed, if it did. */
  report({ failure }: Reply<unknown>): void {
    if (failure?.message) this.toast = { text: failure.message, failed: true };
  }

  say(text: string): void {
    this.toast = { text, failed: false };
  }

  /** Unlocks, or lets a browser read. The same proof serves for both. */
  async enter(proof: Proof | null): Promise<Failure | undefined> {
    const { failure } = await ask(this.host, { call: this.overview?.value?.locked ? 'unlock' : 'try_proof' }, proof);
    await this.refresh();
    if (!failure) this.readWith(proof);
    return failure;
  }

  /** Keeps a passphrase that is known to be right, if this is a browser. */
  readWith(proof: Proof | null): void {
    if (this.surface === 'browser') this.#readingProof = proof;
  }

  #withPassphrase<R extends Request>(request: R, reason: string): Promise<Reply<Answer<R>>> {
    return new Promise((resolve) => {
      const end = (answer: Reply<Answer<R>>) => {
        this.challenge = undefined;
        resolve(answer);
      };
      this.challenge = {
        reason,
        pass: async (proof) => {
          const answer = await ask(this.host, request, proof);
          if (answer.failure?.error === 'proof_required') return answer.failure;
          end(answer);
          return undefined;
        },
        giveUp: () => end({ failure: { error: 'proof_required', message: '' } }),
      };
    });
  }
}

/** An answer that is fetched again at each revision, and whenever what `fetch` reads has changed. Call it while a component starts. */
export function load<T>(fetch: (session: Session, revision: number) => Promise<Reply<T>>): {
  reply: Reply<T> | undefined;
} {
  const session = useSession();
  let latest = $state.raw<Reply<T>>();
  let [asked, answered] = [0, 0];
  $effect(() => {
    const turn = ++asked;
    void fetch(session, session.revision).then((answer) => {
      if (turn < answered) return;
      answered = turn;
      if (JSON.stringify(answer) !== JSON.stringify(latest)) latest = answer;
    });
  });
  return {
    get reply() {
      return latest;
    },
  };
}

/** The answer to a request, kept up to date. */
export function follow<R extends Request>(request: () => R): { reply: Reply<Answer<R>> | undefined } {
  return load((session) => session.look(request()));
}
