import type { ReadComment } from './comments.js';
import type { Comment } from './discussion.js';
import type { Warning } from './format/entry.js';
import type { Roster } from './roster.js';
import { latestOfEach, type Seat } from './votes.js';
import { rejectAmong, type WrittenVote } from './written-vote.js';

/**
 * What was written as a vote and is none. A choice to cast none is no slip, and a recorded comment
 * is corrected by its author's next vote.
 */
export function faultyVotes(comments: ReadComment[], roster: Roster): Warning[] {
  const votedAt = new Map(
    comments.flatMap(({ comment: { author, vote, line } }) =>
      vote ? [[roster.identify(author), line]] : [],
    ),
  );
  const isSettled = ({ record, comment }: ReadComment): boolean =>
    !!record &&
    (!!record.kept || (votedAt.get(roster.identify(comment.author)) ?? 0) > comment.line);
  return comments
    .filter((read) => !isSettled(read))
    .flatMap(({ votes, bodyLine }) =>
      votes.flatMap(({ fault, line }) =>
        fault ? { line: bodyLine + line, message: `VOTE: ${fault}` } : [],
      ),
    );
}

/**
 * A hand-written comment whose start has a slip in it becomes part of the one above, and its vote
 * then counts for the wrong author. `names` are those that the file uses.
 */
export function doubtfulVotes(comments: ReadComment[], names: string[], roster: Roster): Warning[] {
  // An agent's name, such as "security", is too often a plain label.
  const people = names.filter((name) => !roster.isAgent(name));
  const nameLine = roster.identify('Name');
  const openers = new Set([nameLine, ...people.map(roster.identify)]);
  return comments.flatMap(({ comment: { id, author, vote }, votes, labels, bodyLine }) => {
    const last = id === null ? votes.at(-1) : undefined;
    if (!last) return [];
    const others = labels
      .filter(({ line }) => line <= last.line)
      .map(({ label }) => roster.identify(label))
      .filter((key) => openers.has(key) && key !== roster.identify(author));
    const disagrees = votes.some(({ ballot }) => ballot && ballot !== last.ballot);
    // The author's next vote would undo a REJECT that may be someone else's.
    const isFolded = others.includes(nameLine) || (others.length > 0 && disagrees);
    const reject = isFolded ? rejectAmong(votes) : undefined;
    if (reject) {
      const message = `this may be someone else's REJECT in a comment of ${author}; correct the start of their comment, or delete the line that names them`;
      return { line: bodyLine + reject.line, message, holds: true };
    }
    if (!vote || (others.length === 0 && !disagrees)) return [];
    return {
      line: bodyLine + last.line,
      message: `this vote counts for ${author}; if it is someone else's, correct the start of their comment, and else leave only one vote in it`,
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
  const standing = new Map(
    seats.map(({ participant, vote }) => [roster.identify(participant), vote]),
  );
  const objectionIn = ({ comment, votes }: ReadComment): WrittenVote | undefined =>
    rejectAmong(votes) ?? votes.find(({ objection }) => objection && isCurrent(comment));
  const stands = comments.filter((read) => read.comment.vote ?? objectionIn(read));
  return latestOfEach(stands, roster).flatMap((read): Warning | [] => {
    const { author, agent, vote, line } = read.comment;
    const meant = vote ? undefined : objectionIn(read);
    if (agent) {
      const rejects = (vote ?? meant?.objection) === 'REJECT';
      if (!rejects || !roster.mayBePerson(author)) return [];
      const message = `${author} objects, and is taken for an agent only by name; list a person under people in the configuration, or an agent under participants, or let ${author} cast another vote`;
      return { line, message, holds: true };
    }
    const cast = standing.get(roster.identify(author));
    if (!meant || cast === 'REJECT' || cast === meant.objection) return [];
    const byHand = read.record ? '' : ', and so does correcting the line';
    const message = `${author} may have meant to vote ${meant.objection}; any vote from ${author} ends this, ABSTAIN and WITHDRAW too${byHand}`;
    return { line: read.bodyLine + meant.line, message, holds: true };
  });
}
