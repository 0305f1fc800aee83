import {
  discussionRow,
  unreadableRow,
  type Discussion,
  type DiscussionRow,
} from '../discussion/discussion.js';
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
  /** What could not be read. */
  warnings: string[];
}

/** One thing that waits on one name, spelled as its source spells it. */
export interface Duty extends Omit<InboxItem, 'overdue'> {
  name: string;
}

/** What is remembered of a discussion, for its list and for the inbox. */
export interface ListedDiscussion {
  row: DiscussionRow;
  /** Absent if the file cannot be read. */
  facts?: DiscussionFacts;
}

/** How a cache of discussion files gets its entries. */
export const LISTED_DISCUSSION = {
  derive(discussion: Discussion): ListedDiscussion {
    const { path, metadata, phases, votes, consensus, awaiting, actions } = discussion;
    const facts = { path, metadata, phases, votes, consensus, awaiting, actions };
    // A parsed string can be a view of the file's whole text. A copy lets that text go.
    return structuredClone({ row: discussionRow(discussion), facts });
  },
  onRefusal: (path: string, error: Error): ListedDiscussion => ({
    row: unreadableRow(path, error),
  }),
};

export function openWork(rounds: RoundRow[], listed: ListedDiscussion[]): OpenWork {
  return {
    rounds: rounds.filter(({ stage }) => stage !== 'closed'),
    discussions: listed.flatMap(({ facts }) => facts ?? []),
    warnings: listed
      .filter(({ facts }) => !facts)
      .map(({ row }) => `${row.path} is left out: ${row.warnings.join(' ')}`),
  };
}
