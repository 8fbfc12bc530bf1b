// The owner API, typed. Pages see only `Line` and `Host`, so each runs both in the app and in a browser.
import type * as Model from './model';

/** What each request and chore answers with, where that is not `null`. */
interface Answers {
  overview: Model.Overview;
  detect: Model.Ports;
  read_certificate: Model.Fingerprint;
  sync: Model.Overview;
  addresses: string[];
  approvals: Model.Approval[];
  approve: Model.Ending;
  clients: Model.Client[];
  add_client: string | null;
  show_policy: Model.PolicyView;
  outline_policy: Model.PolicyOutline;
  search_activity: Model.Activity[];
  inspect: Model.Inspection;
  undo: Model.Ending;
  automations: Model.Automation[];
  end_automation: Model.Status | null;
  usage: Model.Usage;
  verify_activity: number;
  purge: number;
  diagnostics: unknown;
  apps: Model.Found[];
  connect: Model.Change;
  disconnect: Model.Change;
  entry: Model.Snippet;
  doctor: Model.Check[];
}

export type Answer<R extends { call: string }> = R['call'] extends keyof Answers ? Answers[R['call']] : null;

/** An answer, or why there is none. */
export type Reply<T> = { value: T; failure?: never } | { value?: never; failure: Model.Failure };

/** The way to the engine. */
export interface Line {
  /** In a browser, every call but the overview needs the passphrase. */
  readonly surface: 'window' | 'browser';
  /** Rejects with a `Failure`. */
  send(call: Model.Call): Promise<unknown>;
}

/** `changed` is a reason to look again. `raised` says that the page came into view, perhaps at a request or page. */
export type Watch = (changed: () => void, raised: (place: string | null) => void) => Promise<void>;

/** The way to the engine, and to whatever frames the main page. */
export interface Host extends Line {
  watch: Watch;
  /** Rejects with a `Failure`. */
  chore(chore: Model.Chore): Promise<unknown>;
  /** The IMAP and SMTP ports at which to look for Bridge first. */
  usualPorts(): Promise<[number, number]>;
  /** What only the app can do. */
  desktop?: {
    startAtLogin(wanted?: boolean): Promise<Reply<boolean>>;
    switchMailbox(demo: boolean): Promise<Reply<null>>;
  };
}

/** Waits for an answer. It never rejects. */
export async function reply<T>(answer: Promise<unknown>): Promise<Reply<T>> {
  try {
    return { value: (await answer) as T };
  } catch (thrown) {
    return { failure: isFailure(thrown) ? thrown : { error: 'internal', message: String(thrown) } };
  }
}

/** Makes one call. */
export function ask<R extends Model.Request>(line: Line, request: R, proof: Model.Proof | null = null) {
  return reply<Answer<R>>(line.send({ request, proof }));
}

/** A browser may be on another screen than the system's prompt, so it proves presence by passphrase alone. */
export function proofMethods(line: Line, { proof }: Model.Overview): Model.ProofMethods {
  return { ...proof, system: proof.system && line.surface === 'window' };
}

function isFailure(thrown: unknown): thrown is Model.Failure {
  return typeof thrown === 'object' && thrown !== null && 'error' in thrown && 'message' in thrown;
}
