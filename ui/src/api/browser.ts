import { strings } from '../strings';
import type { Failure } from './model';
import { ask, type Host } from './owner';

const POLL_MS = 1000;
/** One request may take another's place between two polls, and leave the overview as it was. */
const POLLS_PER_LISTING = 15;

/** A page served by `drawbridge ui`. Its token is in the fragment, which browsers never send. */
export function browserHost(): Host {
  const token = location.hash.slice(1);
  const host: Host = {
    surface: 'browser',
    async send(call) {
      const response = await fetch('/owner', {
        method: 'POST',
        headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
        body: JSON.stringify(call),
      }).catch(() => fail({ error: 'host_unreachable', message: strings.browser.unreachable }));
      const body: unknown = await response
        .json()
        .catch(() => fail({ error: 'denied', message: strings.browser.refused }));
      return response.ok ? body : fail(body as Failure);
    },
    watch(changed, raised) {
      void poll(host, changed);
      raised(null);
      return Promise.resolve();
    },
    dismiss: () => undefined,
  };
  return host;
}

/** Polls the overview, which is cheap. A listing makes the host check the passphrase, which is slow on purpose. */
async function poll(host: Host, changed: () => void): Promise<never> {
  let before: string | undefined;
  for (let polls = 1; ; polls++) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const { value, failure } = await ask(host, { call: 'overview' });
    const now = JSON.stringify([value?.waiting, value?.locked, failure]);
    if (now !== before || polls % POLLS_PER_LISTING === 0) changed();
    before = now;
  }
}

function fail(failure: Failure): never {
  throw Object.assign(new Error(failure.message), failure);
}
