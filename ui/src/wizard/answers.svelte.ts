import type { Depth, Failure, Overview, Preset } from '../api/model';
import { EVERYWHERE } from '../main/policy/keys';
import type { Session } from '../main/session.svelte';
import { strings } from '../strings';
import { Finder } from './finder.svelte';

export type Step = keyof typeof strings.wizard.steps;

const FIRST: Step[] = ['find', 'certificate', 'login', 'preset', 'proof', 'storage', 'agents', 'finish'];
const ANOTHER: Step[] = ['find', 'certificate', 'login', 'storage'];

/** What the wizard has gathered, and where it stands. Nothing is kept until `save`. */
export class Answers {
  readonly first: boolean;
  readonly steps: Step[];
  place = $state(0);
  finder: Finder;
  name: string;
  username = $state('');
  password = $state('');
  preset = $state<Preset>('assistant');
  keepWorking = $state(false);
  proven = $state(false);
  passphrase = $state('');
  storage = $state<Depth>('index');

  readonly #session: Session;

  constructor(session: Session, overview: Overview, first: boolean) {
    this.#session = session;
    this.first = first;
    this.steps = first ? FIRST : ANOTHER;
    this.finder = $state(new Finder(session, overview.accounts[0]?.account));
    this.name = $state(overview.accounts.length === 0 ? strings.wizard.login.firstName : '');
  }

  /** There is no way back to the pages whose answers have been saved. */
  get canGoBack(): boolean {
    return this.place > 0 && this.steps[this.place - 1] !== 'storage';
  }

  back(): void {
    this.place--;
  }

  next(): void {
    if (this.place + 1 < this.steps.length) this.place++;
    else this.close();
  }

  close(): void {
    this.#session.setupProof = null;
    this.#session.wizard = undefined;
  }

  async save(): Promise<Failure | undefined> {
    const session = this.#session;
    const { ports } = this.finder;
    if (!ports) return undefined;
    const passphrase = this.passphrase || null;
    const setup = {
      ...ports,
      name: this.name.trim(),
      username: this.username.trim(),
      password: this.password.trim(),
      storage: this.storage,
      preset: this.first ? this.preset : null,
      passphrase,
      password_ref: null,
      key_ref: null,
      client: null,
    };
    const { failure } = await session.act({ call: 'init', setup });
    if (failure) return failure;
    this.password = this.passphrase = '';
    if (passphrase) session.readWith((session.setupProof = { passphrase }));
    if (this.keepWorking) {
      const constraints = { values: [['lock_on_screen_lock', 'false']] as [string, string][], place: EVERYWHERE };
      await session.order({ call: 'edit_policy', edit: { constraints } });
    }
    return undefined;
  }
}
