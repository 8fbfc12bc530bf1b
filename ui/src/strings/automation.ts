// The words of the Automation page.
import type { AutomationKind } from '../api/model';

interface Group {
  title: string;
  empty: string;
  verb: string;
  question: string;
}

const groups: Record<AutomationKind, Group> = {
  job: {
    title: 'Scheduled sends, snoozes and reminders',
    empty: 'Nothing is scheduled',
    verb: 'Cancel Job',
    question: 'Cancel this job?',
  },
  rule: { title: 'Rules', empty: 'No rule files new mail', verb: 'Delete', question: 'Delete this rule?' },
  webhook: { title: 'Webhooks', empty: 'No events leave Drawbridge', verb: 'Delete', question: 'Delete this webhook?' },
  search: { title: 'Saved searches', empty: 'No search is saved', verb: 'Delete', question: 'Delete this search?' },
};

export const automation = {
  lead: 'What agents have set up. It runs only while Drawbridge does, and Proton knows nothing of it.',
  groups,
  clear: 'Clear',
  scheduled: 'Scheduled',
  waiting: 'Waiting',
  tooLate: 'It had already run.',
  by: (client: string, account: string) => `Agent: ${client} · Account: ${account}`,
};
