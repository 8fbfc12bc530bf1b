import type { Failure, Proof, ProofMethods } from '../api/model';
import { strings } from '../strings';

/** One proof of presence that is being given. */
export class Presence {
  method: 'none' | 'system' | 'passphrase';
  passphrase = $state('');
  /** Why the last try failed. */
  problem = $state('');
  busy = $state(false);
  field = $state<HTMLInputElement>();
  readonly hasPassphrase: boolean;

  constructor(methods: ProofMethods, needed: boolean) {
    this.hasPassphrase = methods.passphrase;
    this.method = $state(!needed || methods.waived ? 'none' : methods.system ? 'system' : 'passphrase');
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
