// The words for what policy is made of.
import type { Action, Place, Preset, Verdict } from '../api/model';

/** A name, and a line that explains it. */
export type Words = [title: string, detail: string];

const actions: Record<Action, Words> = {
  read: ['Read', 'List, search and read mail'],
  organize: ['Organise', 'Flag, label, move and trash; create and rename folders'],
  draft: ['Draft', 'Write, change and discard drafts'],
  send: ['Send', 'Send, reply and forward'],
  delete: ['Delete for good', 'Erase mail, with no way back'],
  delete_mailbox: ['Delete folders', 'Delete a folder or a label'],
  import: ['Import', 'Bring files in as mail'],
  export: ['Export', 'Write mail to files'],
  automate: ['Automate', 'Set up rules and jobs that run later'],
  unsubscribe: ['Unsubscribe', 'Leave mailing lists'],
  reveal: ['See codes', 'See one-time codes and sign-in links, which are masked'],
};

const presets: Record<Preset, Words> = {
  reader: ['Reader', 'Agents read and search, and change nothing.'],
  assistant: ['Assistant', 'Agents read, organise and write drafts. They ask you before they send or delete for good.'],
  autonomous: ['Autonomous', 'Agents act by themselves, but ask before they write to anyone new.'],
  custom: ['Custom', 'You set each action yourself.'],
};

const verdicts: Record<Verdict, string> = { allow: 'Allow', ask: 'Ask', deny: 'Deny' };

/** By their keys in the policy file. */
const keys: Record<string, Words | undefined> = {
  allowed_accounts: ['Allowed accounts', 'Names, with commas between them; * is all'],
  allowed_mailboxes: ['Allowed folders', 'With the folders under them; * is all'],
  hidden_mailboxes: ['Hidden folders and labels', 'Their mail shows nowhere. Give full names, such as Folders/Private'],
  hidden_senders: ['Hidden senders', 'Addresses and domains whose mail shows nowhere'],
  release_bodies: ['Give agents the text of mail', 'Otherwise they get only its headers'],
  release_attachments: ['Give agents attachments', 'Otherwise they get only their names'],
  allowed_recipients: ['Allowed recipients', 'Mail goes nowhere else, even with your approval; * is all'],
  known_recipients: ['Known recipients', 'Addresses and domains, besides those that you have written to'],
  recipients_per_message: ['Recipients of one message', 'A number, or unlimited'],
  sends_per_hour: ['Sends in an hour', 'A number, or unlimited'],
  sends_per_day: ['Sends in a day', 'A number, or unlimited'],
  ask_unknown_recipients: ['Ask before mail goes to anyone new', 'Even where sending is allowed'],
  ask_risky_drafts: ['Ask before risky changes to drafts', 'A draft that you wrote, or a Bcc to anyone new'],
  ask_bulk_discards: ['Ask before much mail is thrown away', 'Proton may empty Trash and Spam by itself'],
  bulk_discards_per_hour: ['Messages to Trash or Spam in an hour', 'Past this, you are asked'],
  messages_per_change: ['Messages in one change', 'A number, or unlimited'],
  calls_per_minute: ['Calls of one tool in a minute', 'A number, or unlimited'],
  attachment_dirs: ['Folders to attach from', 'Full paths, with commas between them'],
  import_dirs: ['Folders to import from', 'Full paths, with commas between them'],
  export_dirs: ['Folders to export to', 'Full paths, with commas between them'],
  approval_wait_seconds: ['Seconds that an agent waits for you', 'After that it can ask for the result later'],
  approval_expiry_seconds: ['Seconds until a request expires', 'An expired request never runs'],
  send_delay_seconds: ['Seconds to call back a send', 'Approved mail waits this long before it leaves'],
  pending_per_client: ['Waiting requests for each agent', 'Further ones are refused'],
  refusal_memory_seconds: ['Seconds that a refusal holds', 'The same request is refused without asking you'],
  lock_on_screen_lock: ['Lock with the screen', 'Unlocking the screen unlocks it again'],
  lock_on_sleep: ['Lock when the computer sleeps', 'You unlock it yourself'],
  lock_after_idle_minutes: ['Idle minutes before locking', '0 is never'],
  start_locked: ['Start locked', 'Agents wait until you unlock'],
  keep_reads_days: ['Days to keep the record of reads', 'Which mail each agent read'],
  keep_changes_days: ['Days to keep the record of changes', 'What each agent changed or sent'],
  keep_operations_days: ['Days that a change can be undone', 'What is needed to take it back'],
};

/** The engine's short name for where a value comes from, as a sentence. */
function why(source: string): string {
  const preset = /^preset (\w+)/.exec(source)?.[1];
  if (preset) return `The ${presets[preset as Preset][0]} preset says so.`;
  if (source.startsWith('[')) return 'You set this for everyone.';
  if (source.startsWith('grant')) return 'You allowed it for a while.';
  if (source.startsWith('rule at line')) return `An override says so (${source} of the policy file).`;
  const key = keys[/\w+$/.exec(source)?.[0] ?? ''];
  return key ? `Because of “${key[0]}”.` : `Because of this: ${source}.`;
}

function place({ client, account, mailbox, tool }: Place): string {
  const parts = [
    client ?? 'Every agent',
    account && `on ${account}`,
    mailbox && `in ${mailbox}`,
    tool && `through ${tool}`,
  ];
  return parts.filter(Boolean).join(' ');
}

export const policy = {
  actions,
  presets,
  verdicts,
  keys,
  why,
  place,
  lead: 'What agents may do, what they must ask you for, and what they may never do.',
  recommended: 'Recommended',
  preset: 'Preset',
  appliesTo: 'Applies to',
  whyVerb: 'Why?',
  whyOf: (action: string) => `Why? ${action}`,
  none: 'None',
  groups: {
    sight: 'What agents see',
    sending: 'Sending',
    changes: 'Changes',
    files: 'Files on this computer',
    more: 'More',
  },
  override: {
    add: 'Add Override…',
    title: 'Add an override',
    detail: 'Choose where it applies. It is saved once you change something for it.',
    client: 'Agent',
    account: 'Account',
    mailbox: 'Folder or label',
    mailboxHint: 'Optional. Its full name, such as Folders/Receipts.',
    tool: 'Tool',
    toolHint: 'Optional. Its name, such as mail_forward.',
    any: 'Any',
    empty: 'Choose at least one of these.',
    verb: 'Add',
    remove: 'Remove Override',
  },
  grants: {
    title: 'Allowed for a while',
    empty: 'Nothing just now',
    emptyDetail: 'A grant ends by itself, and when Drawbridge locks.',
    add: 'Allow for a While…',
    dialog: 'Allow for a while',
    action: 'Action',
    length: 'For',
    verb: 'Allow',
    end: 'End Now',
  },
  file: {
    title: 'The policy file was edited, and would allow more',
    verb: 'Accept Changes',
  },
};
