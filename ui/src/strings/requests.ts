// The words of a waiting request, and of proving presence.
import type { Action, Status } from '../api/model';
import { count, number } from '../format';

const actions: Record<Action, string> = {
  read: 'read mail',
  organize: 'organise mail',
  draft: 'write drafts',
  send: 'send mail',
  delete: 'delete mail for good',
  delete_mailbox: 'delete folders and labels',
  import: 'import mail',
  export: 'export mail',
  automate: 'set up automation',
  unsubscribe: 'unsubscribe',
  reveal: 'see codes and sign-in links',
};

const outcomes: Partial<Record<Status, string>> = {
  partial: 'Only part of it was done',
  delivery_unknown: 'The mail may or may not have left',
  expired: 'The request had expired',
  cancelled: 'The request was withdrawn',
};

export const requests = {
  app: 'Drawbridge',
  request: {
    asker: 'Asked by',
    program: 'Program',
    account: 'Account',
    details: 'What will happen',
    reasons: 'Why you are asked',
    irreversible: 'This cannot be undone.',
    more: 'More below',
    replaced: 'The request that you were reading has expired, been withdrawn or been answered. This is another one.',
    timeLeft: (span: string) => `Expires in ${span}`,
  },
  queue: {
    label: 'Waiting requests',
    place: (place: number, total: number) => `${place} of ${total}`,
    previous: 'Previous request',
    next: 'Next request',
    empty: 'Nothing is waiting',
    emptyDetail: 'When an agent needs your approval, its request appears here.',
    failed: 'Requests cannot be shown',
  },
  answer: {
    refuse: 'Refuse',
    keepAsDraft: (mails: number) => (mails === 1 ? 'Keep as Draft' : 'Keep as Drafts'),
    addNote: 'Add a note',
    folder: 'Save in',
    folderHint: 'The full path of a folder that exists.',
    note: 'Note for the agent, sent if you refuse',
    grant: (action: Action, minutes: number) => `Also let it ${actions[action]} without asking for ${minutes} minutes`,
    selected: (chosen: number, total: number) => `${chosen} of ${total} selected`,
  },
  mail: {
    from: 'From',
    to: 'To',
    cc: 'Cc',
    bcc: 'Bcc',
    subject: 'Subject',
    noSubject: 'No subject',
    text: 'Text',
    noText: 'No text',
    files: 'Files',
    html: 'Sent with formatting. This is its text, with the target of every link.',
    place: (place: number, total: number) => `Message ${place} of ${total}`,
    edit: 'Edit',
    discardEdit: 'Discard Edits',
    beforeEdit: 'Before your edit. What it quotes or forwards is kept.',
  },
  warning: {
    firstTime: 'You have never written to this address',
    lookAlike: (domain: string) => `Looks like ${domain}, but is not`,
    replyToDiffers: (sender: string) => `Not the sender of the message, who is ${sender}`,
    onlyInMail: 'Found only inside mail that the agent read',
  },
  messages: (n: number) => count(n, 'message', 'messages'),
  someMessages: (n: number, total: number) => `${number(n)} of ${count(total, 'message', 'messages')}`,
  lists: {
    count: (n: number) => count(n, 'list', 'lists'),
    oneClick: 'Contacts',
    byMail: 'Writes to',
  },
  hidden: {
    title: 'Characters that cannot be seen, or that change how text is laid out',
    more: (n: number) => `+${number(n)}`,
  },
  proof: {
    passphrase: 'Passphrase',
    missing: 'Enter your passphrase first.',
    system: 'Your system will ask you to confirm that it is you.',
    usePassphrase: 'Use passphrase',
    title: 'Confirm that it is you',
    verb: 'Confirm',
  },
  outcome: {
    title: (status: Status) => outcomes[status] ?? 'It was not done',
  },
  unlock: {
    title: 'Drawbridge is locked',
    detail: 'Agents cannot reach your mail until you unlock it.',
    verb: 'Unlock',
  },
  browser: {
    title: 'Welcome back',
    detail: 'These pages show your mail, so they need your Drawbridge passphrase.',
    verb: 'Continue',
    noPassphrase: 'These pages need a passphrase, and none is set. Set one in the app, under Settings.',
    unreachable: 'Drawbridge is not answering. Run “drawbridge ui” again, and open the address that it prints.',
    refused: 'This address is no longer valid. Open the whole address that “drawbridge ui” prints.',
  },
};
