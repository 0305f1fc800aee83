import type { Comment, Discussion, Voter, VoteSummary } from './discussion.js';
import type { Call } from './format/thread.js';
import type { Roster } from './roster.js';

type History = Pick<Discussion, 'metadata' | 'comments' | 'changes'>;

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

/** The listed participants and anyone else with a vote or a failure that stands. */
export function seatsOf(
  history: History,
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
  for (const comment of history.comments) {
    const { author, agent, vote } = comment;
    if (vote === null) continue;
    const key = roster.identify(author);
    const stands = vote !== 'WITHDRAW' && (isCurrent(comment) || (vote === 'REJECT' && !agent));
    const listed = seats.get(key)?.listed ?? false;
    seats.set(key, { participant: author, agent, vote: stands ? vote : null, listed });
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
    .filter(({ listed, vote, failed }) => listed || vote !== null || failed)
    .map((seat) => ({
      ...seat,
      counted: (agentsCount || !seat.agent) && (seat.listed || seat.vote !== null),
    }));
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
