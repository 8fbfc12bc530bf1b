// How accounts are doing, in words.
import type { AccountState, Endpoint, Overview, Ports } from '../../api/model';
import type { Tone } from '../../components/tone';
import { strings } from '../../strings';

export const allPaused = ({ accounts }: Overview) => accounts.length > 0 && accounts.every(({ paused }) => paused);

export function condition({ paused, problem, progress }: AccountState): { text: string; tone: Tone } {
  const words = strings.state;
  if (problem?.error === 'bridge_unreachable') return { text: words.unreachable, tone: 'warning' };
  if (problem) return { text: words.faulty, tone: 'danger' };
  if (paused) return { text: words.paused, tone: 'plain' };
  return progress.complete ? { text: words.ready, tone: 'good' } : { text: words.syncing, tone: 'accent' };
}

export function describeProgress({ progress: { messages, remaining } }: AccountState): string {
  return remaining > 0 ? strings.state.progress(messages, remaining) : strings.messages(messages);
}

export function describePorts({ imap, smtp }: Ports): string {
  const describe = (protocol: string, { host, port, security }: Endpoint) =>
    strings.accounts.port(protocol, `${host}:${port}`, security === 'tls');
  return `${describe('IMAP', imap)} · ${smtp ? describe('SMTP', smtp) : strings.accounts.noSmtp}`;
}
