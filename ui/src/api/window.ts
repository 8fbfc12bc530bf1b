// The app's two windows. A window's capability decides which commands it may invoke.
import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import { reply, type Host, type Line, type Watch } from './owner';

export const watch =
  (target: 'approval' | 'main'): Watch =>
  async (changed, raised) => {
    // Without a target, a page would also hear what is meant for the other window.
    const options = { target };
    await Promise.all([
      listen('changed', changed, options),
      listen<string | null>('raised', (event) => raised(event.payload), options),
    ]);
    raised(new URLSearchParams(location.search).get('at'));
  };

/** Each of the approval window's few requests is a command of its own. */
export const approvalLine: Line = {
  surface: 'window',
  send: ({ request: { call, ...fields }, proof }) => invoke(call, { ...fields, proof }),
};

/** Says that the approval window has nothing left to show. */
export const dismiss = () => void invoke('dismiss');

export const mainWindow: Host = {
  surface: 'window',
  send: (call) => invoke('owner', { call }),
  watch: watch('main'),
  chore: (chore) => invoke('chore', { chore }),
  usualPorts: () => invoke('usual_ports'),
  desktop: {
    startAtLogin: (wanted) => reply(invoke('start_at_login', { wanted })),
    switchMailbox: (demo) => reply(invoke('switch_mailbox', { demo })),
  },
};
