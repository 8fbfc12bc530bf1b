// Where each key of the policy file is shown, and how its value is typed.
import type { Place } from '../../api/model';
import type { Page } from '../session.svelte';

export const EVERYWHERE: Place = { client: null, account: null, mailbox: null, tool: null };

export const GROUPS = {
  sight: [
    'hidden_mailboxes',
    'hidden_senders',
    'allowed_mailboxes',
    'allowed_accounts',
    'release_bodies',
    'release_attachments',
  ],
  sending: [
    'ask_unknown_recipients',
    'known_recipients',
    'allowed_recipients',
    'sends_per_hour',
    'sends_per_day',
    'recipients_per_message',
  ],
  changes: [
    'ask_risky_drafts',
    'ask_bulk_discards',
    'bulk_discards_per_hour',
    'messages_per_change',
    'calls_per_minute',
  ],
  files: ['attachment_dirs', 'import_dirs', 'export_dirs'],
  locking: ['lock_on_screen_lock', 'lock_on_sleep', 'start_locked', 'lock_after_idle_minutes'],
  requests: [
    'send_delay_seconds',
    'approval_wait_seconds',
    'approval_expiry_seconds',
    'refusal_memory_seconds',
    'pending_per_client',
  ],
  retention: ['keep_reads_days', 'keep_changes_days', 'keep_operations_days'],
};

/** The page and the row behind a rule that the engine names, such as "limit sends_per_day" or "preset reader: send". */
export function settingBehind(rule: string): [Page, string] {
  const key = /\w+$/.exec(rule)?.[0] ?? '';
  return [GROUPS.requests.includes(key) ? 'settings' : 'policy', key];
}

/** A value in TOML as it is typed: without quotes, and a list with commas. */
export function typed(value: string): string {
  if (!/^["[]/.test(value)) return value;
  const texts = Array.from(value.matchAll(/"(?:[^"\\]|\\.)*"|'([^']*)'/g));
  return texts.map(([quoted, literal]) => literal ?? (JSON.parse(quoted) as string)).join(', ');
}
