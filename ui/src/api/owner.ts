// The owner API, typed. Pages see only `Host`, so each runs both in the app and in a browser.
import type { Approval, Call, Ending, Failure, Overview, Proof, Request } from './model';

/** What each request answers with, where that is not `null`. */
interface Answers {
  overview: Overview;
  approvals: Approval[];
  approve: Ending;
}

type Answer<R extends Request> = R['call'] extends keyof Answers ? Answers[R['call']] : null;

/** The way to the engine, and to whatever frames the page. */
export interface Host {
  /** In a browser, every call but the overview needs the passphrase. */
  readonly surface: 'window' | 'browser';
  /** Rejects with a `Failure`. */
  send(call: Call): Promise<unknown>;
  /** `changed` is a reason to look again. `raised` says that the page came into view, perhaps for one request. */
  watch(changed: () => void, raised: (id: string | null) => void): Promise<void>;
  /** Says that the page has nothing left to show. */
  dismiss(): void;
}

/** An answer, or why there is none. */
export type Reply<T> = { value: T; failure?: never } | { value?: never; failure: Failure };

/** Makes one call. It never rejects. */
export async function ask<R extends Request>(
  host: Host,
  request: R,
  proof: Proof | null = null,
): Promise<Reply<Answer<R>>> {
  try {
    return { value: (await host.send({ request, proof })) as Answer<R> };
  } catch (thrown) {
    return { failure: isFailure(thrown) ? thrown : { error: 'internal', message: String(thrown) } };
  }
}

function isFailure(thrown: unknown): thrown is Failure {
  return typeof thrown === 'object' && thrown !== null && 'error' in thrown && 'message' in thrown;
}
