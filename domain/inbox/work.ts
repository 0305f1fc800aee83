import type { Discussion, DiscussionRow } from '../discussion/discussion.js';
import { pathsOf } from '../round/record-documents.js';
import type { RoundRow } from '../round/schemas.js';
import type { InboxItem } from './schemas.js';

/** As much of a discussion as says who it waits on. */
export type DiscussionFacts = Pick<
  Discussion,
  'path' | 'metadata' | 'phases' | 'votes' | 'consensus' | 'awaiting' | 'actions'
>;

/** Everything that can wait on a person. */
export interface OpenWork {
  rounds: readonly RoundRow[];
  discussions: readonly DiscussionFacts[];
  /** What closed rounds have left to do. */
  actions: readonly Duty[];
  /** What could not be read. */
  warnings: string[];
}

/** One thing that waits on one name, spelled as its source spells it. */
export interface Duty extends Omit<InboxItem, 'overdue'> {
  name: string;
  /** The path of a postponed document. The duty begins at its deadline. */
  postponed?: string;
}

export interface ListedDiscussion {
  row: DiscussionRow;
  /** Absent if the file cannot be read. */
  pending?: Omit<DiscussionFacts, keyof DiscussionRow>;
}

export type OpenActions = Pick<OpenWork, 'actions' | 'warnings'>;

export function openWork(
  rounds: RoundRow[],
  listed: ListedDiscussion[],
  { actions, warnings }: OpenActions,
): OpenWork {
  const open = rounds.filter(({ stage }) => stage !== 'closed');
  const underReview = new Set(open.flatMap(pathsOf));
  return {
    actions: actions.filter(({ postponed }) => !postponed || !underReview.has(postponed)),
    rounds: open,
    discussions: listed.flatMap(({ row, pending }) => (pending ? { ...row, ...pending } : [])),
    warnings: listed
      .filter(({ pending }) => !pending)
      .map(({ row }) => `${row.path} is left out: ${row.warnings.join(' ')}`)
      .concat(warnings),
  };
}
