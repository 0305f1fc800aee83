import type { Person } from '../people.js';
import type { Rule } from './requests.js';
import type { Item } from './schemas.js';
import type { Period } from './state.js';
import type { Decision, ItemType, Resolution } from './vocabulary.js';

/** Empty for the stage's usual length. */
export interface When {
  days?: number;
  deadline?: string;
}

export function orDays({ days, deadline }: When, usual: number): When {
  return days === undefined && deadline === undefined ? { days: usual } : { days, deadline };
}

export type Feedback = Pick<
  Item,
  'text' | 'section' | 'priority' | 'linked_issue' | 'quote' | 'around' | 'replacement' | 'place'
> & {
  type: ItemType | 'none';
  /** The item that it answers, by its id or its comment's. If the round has none such, it is an item itself. */
  answers?: string;
  /** The version that the quote was taken from, if that may not be the latest. */
  contentHash?: string;
} & Assisted;

/** What an assistant sends in a person's name is not their response, and holds no verdict. */
interface Assisted {
  assisted?: boolean;
}

/** Everything that a person can do in a round, whether by comment, API or command line. */
export type Act =
  | ({ kind: 'feedback' } & Feedback)
  | ({ kind: 'reply'; item: string; text: string } & Assisted)
  /** The text stays out of the round's history, so it comes by its id. */
  | { kind: 'edit'; textId: string; contentHash: string }
  | { kind: 'vote'; decision: Decision; note?: string; contentHash?: string }
  | { kind: 'resolve'; item: string; status: Resolution; reason?: string }
  | { kind: 'close-feedback' }
  | { kind: 'request-signoff'; when: When; reason?: string; rule?: Rule }
  | { kind: 'reopen-feedback'; when: When }
  | { kind: 'extend'; when: When }
  | { kind: 'accept'; proposal: number }
  | { kind: 'stakeholders'; add: string[]; remove: string[] }
  /** Without `to`, the stakeholder takes their seat back. */
  | { kind: 'delegate'; to?: string }
  | { kind: 'overrule'; login: string; reason: string }
  | { kind: 'cancel'; reason?: string }
  | { kind: 'reject'; reason: string }
  /** `until` is a date, an instant or a duration. */
  | { kind: 'postpone'; until: string; reason: string }
  /** Without a roster, the round keeps its own. */
  | { kind: 'reuse'; period: Period; roster?: Person[]; ifUndecided?: boolean }
  | { kind: 'replace'; ifUndecided?: boolean };

export type ActOf<Kind extends Act['kind']> = Extract<Act, { kind: Kind }>;

/** An act, or a line that was meant as one. `advice` repeats nothing that was typed. */
export type Command = Act | { kind: 'mistake'; advice: string };

/** Words that take nobody's authority. */
export function isRemark(command: Command): command is ActOf<'feedback' | 'reply'> {
  return command.kind === 'feedback' || command.kind === 'reply';
}
