import type { ReadComment } from './comments.js';
import type { Comment, Discussion, Voter, VoteSummary } from './discussion.js';
import type { CommentRecord } from './format/records.js';
import type { Call } from './format/thread.js';
import type { Roster } from './roster.js';

type History = Pick<Discussion, 'metadata' | 'comments' | 'changes' | 'edits'>;

export interface Seat extends Voter {
  listed: boolean;
}

/** Tells the comments that were written since the latest phase change, and for this phase. */
export function currentPhaseTest({
  metadata,
  changes,
}: History): (comment: Pick<Comment, 'phase' | 'line'>) => boolean {
  const changedAt = changes.findLast(({ kind }) => kind === 'phase')?.line ?? 0;
  return ({ phase, line }) => phase === metadata.phase && line > changedAt;
}

/** As `currentPhaseTest`, but whoever's READY is stale has yet to be heard on this proposal. */
export function heardTest(discussion: Discussion): (comment: Comment) => boolean {
  const isCurrent = currentPhaseTest(discussion);
  const unheard = discussion.votes.flatMap(({ participant, stale }) => (stale ? participant : []));
  return (comment) => isCurrent(comment) && !unheard.includes(comment.author);
}

/** The time by which a recorded comment is ordered. */
export function castAt({ at, after }: CommentRecord): string {
  return after ?? at;
}

/** A merge can put an earlier comment below a later one. Records without prints go by place. */
function isEarlier({ record: one }: ReadComment, { record: other }: ReadComment): boolean {
  return !!one?.lines && !!other?.lines && castAt(one) < castAt(other);
}

/** The latest of these comments by each author. */
export function latestOfEach(comments: ReadComment[], roster: Roster): ReadComment[] {
  const latest = new Map<string, ReadComment>();
  for (const read of comments) {
    const key = roster.identify(read.comment.author);
    const above = latest.get(key);
    if (!above || !isEarlier(read, above)) latest.set(key, read);
  }
  return [...latest.values()];
}

export function latestBallots(comments: ReadComment[], roster: Roster): Comment[] {
  const ballots = comments.filter(({ comment }) => comment.vote);
  return latestOfEach(ballots, roster).map(({ comment }) => comment);
}

/**
 * The listed participants and anyone else with a vote or a failure that stands. A stale READY
 * keeps its seat, or an edit would lower the number of votes needed.
 */
export function seatsOf(
  history: History,
  ballots: Comment[],
  calls: Call[],
  roster: Roster,
  agentsCount: boolean,
): Seat[] {
  const isCurrent = currentPhaseTest(history);
  const seats = new Map<string, Omit<Seat, 'counted'>>();
  for (const participant of history.metadata.participants) {
    const agent = roster.isAgent(participant);
    seats.set(roster.identify(participant), { participant, agent, vote: null, listed: true });
  }
  // A rule that asks for all the listed participants still asks for a voter whom an edit removed.
  const removed = new Set(history.edits.flatMap((edit) => edit.removed.map(roster.identify)));
  for (const comment of ballots) {
    const { author, agent, vote } = comment;
    const key = roster.identify(author);
    const stands = vote !== 'WITHDRAW' && (isCurrent(comment) || (vote === 'REJECT' && !agent));
    const listed = seats.get(key)?.listed ?? (stands && removed.has(key));
    const standing =
      stands && comment.stale ? { vote: null, stale: true } : { vote: stands ? vote : null };
    seats.set(key, { participant: author, agent, ...standing, listed });
  }
  const spokeAt = new Map(
    history.comments.map(({ author, line }) => [roster.identify(author), line]),
  );
  for (const [key, call] of new Map(calls.map((each) => [roster.identify(each.author), each]))) {
    if (call.failure === null || !isCurrent(call) || call.line < (spokeAt.get(key) ?? 0)) continue;
    const seat = seats.get(key) ?? {
      participant: call.author,
      agent: true,
      vote: null,
      listed: false,
    };
    seats.set(key, { ...seat, failed: call.failure });
  }
  // A failure must not raise the number of votes needed, so it gives no seat that counts.
  return [...seats.values()]
    .filter((seat) => hasSeat(seat) || seat.failed)
    .map((seat) => ({
      ...seat,
      counted: (agentsCount || !seat.agent) && hasSeat(seat),
    }));
}

function hasSeat({ listed, vote, stale = false }: Omit<Seat, 'counted'>): boolean {
  return listed || vote !== null || stale;
}

/** An agent that only failed may be uncounted for want of a seat, though its vote would count. */
export function isAdvisory({ counted, vote, failed }: Voter): boolean {
  return !counted && (vote !== null || !failed);
}

export function summarizeVotes(seats: Seat[]): VoteSummary {
  const summary = { READY: 0, CHANGES: 0, REJECT: 0, ABSTAIN: 0 };
  for (const { vote, counted } of seats) {
    if (vote && counted) summary[vote] += 1;
  }
  return summary;
}
