import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import type { Host } from './owner';

/** A window of the app. Each request is a command of its own, so a window's capability decides which it may make. */
export function windowHost(): Host {
  return {
    surface: 'window',
    send: ({ request: { call, ...fields }, proof }) => invoke(call, { ...fields, proof }),
    async watch(changed, raised) {
      await Promise.all([
        listen('changed', changed),
        listen<string | null>('raised', (event) => raised(event.payload)),
      ]);
      raised(new URLSearchParams(location.search).get('request'));
    },
    dismiss: () => void invoke('dismiss'),
  };
}
