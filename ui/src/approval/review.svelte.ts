import type { Approval, Consent, Edit, ProofMethods } from '../api/model';
import { Presence } from '../components/presence.svelte';

/** How long "allow for a while" lasts. */
export const GRANT_MINUTES = 15;

/** One request, and what the owner has ticked and typed for it so far. */
export class Review {
  readonly approval: Approval;
  presence: Presence;
  /** One for each mail or list. */
  ticks: boolean[];
  /** By the place of the mail. */
  edits = $state<(Edit | undefined)[]>([]);
  grant = $state(false);
  /** Where an export goes. */
  folder: string;
  /** Absent until the owner asks for the field. */
  note = $state<string>();
  /** Why the last answer was not taken. */
  problem = $state('');

  constructor(approval: Approval, methods: ProofMethods, needsProof: boolean) {
    const { details } = approval;
    const items = details.kind === 'mails' ? details.mails : details.kind === 'lists' ? details.lists : [];
    this.approval = approval;
    // A grant widens policy, whatever it comes with.
    this.presence = $state(new Presence(methods, () => needsProof || this.grant));
    this.ticks = $state(items.map(() => true));
    this.folder = $state(approval.folder ?? '');
  }

  /** How many mails or lists are ticked. */
  get ticked(): number {
    return this.ticks.filter(Boolean).length;
  }

  /** The owner's approval of exactly what is shown. */
  consent(keepAsDraft: boolean): Consent {
    return {
      digest: this.approval.digest,
      skip: this.ticks.flatMap((ticked, place) => (ticked ? [] : [place])),
      edits: this.edits.flatMap((edit) => (edit && this.ticks[edit.mail] ? [{ ...edit }] : [])),
      keep_as_draft: keepAsDraft,
      grant_minutes: this.grant ? GRANT_MINUTES : null,
      folder: this.folder === (this.approval.folder ?? '') ? null : this.folder,
    };
  }
}
