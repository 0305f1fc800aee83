import type { ReadComment } from './comments.js';
import type { Comment } from './discussion.js';
import type { Warning } from './format/entry.js';
import type { Roster } from './roster.js';
import type { Seat } from './votes.js';
import { writtenVotes } from './written-vote.js';

/**
 * A hand-written comment whose start has a slip in it becomes part of the one above, and its vote
 * then counts for the wrong author. `names` are those that the file uses.
 */
export function doubtfulVotes(comments: ReadComment[], names: string[], roster: Roster): Warning[] {
  // An agent's name, such as "security", is too often a plain label.
  const people = names.filter((name) => !roster.isAgent(name));
  const openers = new Set(['Name', ...people].map(roster.identify));
  return comments.flatMap(({ comment: { id, author, agent }, markers, labels, bodyLine }) => {
    const votes = id === null ? writtenVotes(markers).filter(({ alone }) => alone) : [];
    const vote = votes.at(-1);
    if (!vote) return [];
    const namesAnother = labels
      .filter(({ line }) => line <= vote.line)
      .map(({ label }) => roster.identify(label))
      .some((key) => openers.has(key) && key !== roster.identify(author));
    const disagrees = votes.some((other) => other.ballot !== vote.ballot);
    if (!namesAnother && !disagrees) return [];
    return {
      line: bodyLine + vote.line,
      message: `this vote counts for ${author}; if it is someone else's, correct the start of their comment, and else leave only one vote in it`,
      holds: !agent && disagrees && votes.some(({ ballot }) => ballot === 'REJECT'),
    };
  });
}

/** "VOTE: REJECT until the price is fixed" is no vote, but nothing may pass before its writer has cast one. */
export function unclearObjections(
  comments: ReadComment[],
  seats: Seat[],
  isCurrent: (comment: Comment) => boolean,
  roster: Roster,
): Warning[] {
  const pending = new Map<string, Warning>();
  const standing = new Map(
    seats.map(({ participant, vote }) => [roster.identify(participant), vote]),
  );
  for (const { comment, record, markers, bodyLine } of comments) {
    const { author, agent, vote } = comment;
    const key = roster.identify(author);
    if (vote || record?.kept) pending.delete(key);
    const meant = vote || agent ? undefined : writtenVotes(markers).at(-1);
    if (!meant || meant.alone || ['REJECT', meant.ballot].includes(standing.get(key) ?? ''))
      continue;
    if (meant.ballot === 'REJECT' || (meant.ballot === 'CHANGES' && isCurrent(comment))) {
      const message = `${author} may have meant to vote ${meant.ballot}, and must vote again`;
      pending.set(key, { line: bodyLine + meant.line, message, holds: true });
    }
  }
  return [...pending.values()];
}
