import type { ReadComment } from './comments.js';
import type { Warning } from './format/entry.js';
import { lastBallot } from './markers.js';
import type { Roster } from './roster.js';

/**
 * A hand-written comment whose start has a slip in it becomes part of the one above, and its vote
 * then counts for the wrong author. `names` are those that the file uses.
 */
export function doubtfulVotes(comments: ReadComment[], names: string[], roster: Roster): Warning[] {
  // An agent's name, such as "security", is too often a plain label.
  const people = names.filter((name) => !roster.isAgent(name));
  const openers = new Set(['Name', ...people].map(roster.identify));
  return comments.flatMap(({ comment: { id, author }, markers, labels, bodyLine }) => {
    const votes = id === null ? markers.filter((marker) => lastBallot([marker])) : [];
    const vote = votes.at(-1);
    if (!vote) return [];
    const namesAnother = labels
      .filter(({ line }) => line <= vote.line)
      .map(({ label }) => roster.identify(label))
      .some((key) => openers.has(key) && key !== roster.identify(author));
    const disagrees = votes.some((other) => lastBallot([other]) !== lastBallot([vote]));
    if (!namesAnother && !disagrees) return [];
    return {
      line: bodyLine + vote.line,
      message: `this vote counts for ${author}; if it is someone else's, correct the start of their comment`,
    };
  });
}
