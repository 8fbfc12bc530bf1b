import { isTauri } from '@tauri-apps/api/core';
import { browserHost } from './browser';
import type { Host } from './owner';
import { windowHost } from './window';

/** The host of this page, wherever it runs. */
export function connect(): Host {
  return isTauri() ? windowHost() : browserHost();
}
