import type { Status } from '../../api/model';
import type { Tone } from '../../components/tone';
import { strings } from '../../strings';

const tones: Record<Status, Tone> = {
  done: 'good',
  partial: 'warning',
  running: 'plain',
  approval_pending: 'accent',
  denied: 'warning',
  expired: 'plain',
  cancelled: 'plain',
  failed: 'danger',
  delivery_unknown: 'danger',
};

/** A status, as a pill shows it. */
export const outcome = (status: Status) => ({ text: strings.activity.statuses[status], tone: tones[status] });
