import type { Failure, Proof, ProofMethods } from '../api/model';
import { strings } from '../strings';

/** One proof of presence that is being given. */
export class Presence {
  /** The owner would rather type than use the system's prompt. */
  prefersPassphrase = $state(false);
  passphrase = $state('');
  /** Why the last try failed. */
  problem = $state('');
  busy = $state(false);
  field = $state<HTMLInputElement>();
  readonly hasPassphrase: boolean;
  readonly #methods: ProofMethods;
  readonly #isNeeded: () => boolean;

  constructor(methods: ProofMethods, isNeeded = () => true) {
    this.hasPassphrase = methods.passphrase;
    this.#methods = methods;
    this.#isNeeded = isNeeded;
  }

  get method(): 'none' | 'system' | 'passphrase' {
    if (this.#methods.waived || !this.#isNeeded()) return 'none';
    return this.#methods.system && !this.prefersPassphrase ? 'system' : 'passphrase';
  }

  /** The proof to send, which empties the field; or `undefined` if the owner has yet to type it. */
  take(): Proof | null | undefined {
    this.problem = '';
    if (this.method !== 'passphrase') return this.method === 'system' ? 'system' : null;
    const { passphrase } = this;
    this.passphrase = '';
    if (passphrase) return { passphrase };
    this.reject(strings.proof.missing);
    return undefined;
  }

  /** Has `pass` try the proof, and shows why it failed if it does. */
  async offer(pass: (proof: Proof | null) => Promise<Failure | undefined>): Promise<void> {
    const proof = this.busy ? undefined : this.take();
    if (proof === undefined) return;
    this.busy = true;
    const failure = await pass(proof);
    this.busy = false;
    if (failure) this.reject(failure.message);
  }

  /** Shows why the proof was not taken, and readies the field for another try. */
  reject(problem: string): void {
    this.problem = problem;
    this.field?.focus();
  }
}
