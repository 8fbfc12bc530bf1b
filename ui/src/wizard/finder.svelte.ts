import type { Ports } from '../api/model';
import type { Session } from '../main/session.svelte';
import { strings } from '../strings';

const TYPING_MS = 400;
const AGAIN_MS = 1500;

/** Looks for Bridge at the ports that are typed, and keeps looking. */
export class Finder {
  host = $state('127.0.0.1');
  imap = $state('');
  smtp = $state('');
  /** What answers there. */
  ports = $state.raw<Ports>();
  /** Why nothing does. */
  problem = $state('');

  readonly #session: Session;

  /** Starts where `known` is, or else at the usual ports. */
  constructor(session: Session, known?: Ports) {
    this.#session = session;
    void session.host.usualPorts().then(([imap, smtp]) => {
      this.host = known?.imap.host ?? this.host;
      this.imap = String(known?.imap.port ?? imap);
      this.smtp = String(known?.smtp?.port ?? smtp);
    });
  }

  /** Looks for as long as the effect that calls it lasts. */
  watch(): () => void {
    const request = {
      call: 'detect',
      host: this.host.trim(),
      imap_port: Number(this.imap),
      smtp_port: Number(this.smtp),
    } as const;
    const valid = [request.imap_port, request.smtp_port].every(
      (port) => Number.isInteger(port) && port > 0 && port < 65_536,
    );
    let stopped = false;
    const look = async () => {
      const answer = valid ? await this.#session.look(request) : undefined;
      if (stopped) return;
      this.ports = answer?.value;
      this.problem = answer ? (answer.failure?.message ?? '') : strings.wizard.find.badPort;
      // Once both ports have answered, what is shown stays put: that is what the owner trusts.
      if (valid && !this.ports?.smtp) timer = setTimeout(() => void look(), AGAIN_MS);
    };
    let timer = setTimeout(() => void look(), TYPING_MS);
    this.ports = undefined;
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }
}
