import { strings } from '../strings';
import type { Failure } from './model';
import type { Host } from './owner';

const POLL_MS = 1000;

/** A page served by `drawbridge ui`. */
export const browser: Host = {
  surface: 'browser',
  send: (call) => post('/owner', call),
  chore: (chore) => post('/chore', chore),
  usualPorts: () => Promise.resolve([1143, 1025]),
  watch(changed, raised) {
    setInterval(changed, POLL_MS);
    raised(null);
    return Promise.resolve();
  },
};

/** The token is in the fragment, which browsers never send by themselves. */
async function post(path: string, message: unknown): Promise<unknown> {
  const response = await fetch(path, {
    method: 'POST',
    headers: { Authorization: `Bearer ${location.hash.slice(1)}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(message),
  }).catch(() => fail({ error: 'host_unreachable', message: strings.browser.unreachable }));
  const body: unknown = await response.json().catch(() => fail({ error: 'denied', message: strings.browser.refused }));
  return response.ok ? body : fail(body as Failure);
}

function fail(failure: Failure): never {
  throw Object.assign(new Error(failure.message), failure);
}
