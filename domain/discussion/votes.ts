import type { Comment, Discussion, Voter, VoteSummary } from './discussion.js';
import type { Roster } from './roster.js';

type History = Pick<Discussion, 'metadata' | 'comments' | 'changes'>;

export interface Seat extends Voter {
  listed: boolean;
}

/** Tells the comments that were written since the latest phase change, and for this phase. */
export function currentPhaseTest({ metadata, changes }: History): (comment: Comment) => boolean {
  const changedAt = changes.findLast(({ kind }) => kind === 'phase')?.line ?? 0;
  return ({ phase, line }) => phase === metadata.phase && line > changedAt;
}

/** The listed participants and anyone else with a vote that stands, each with that vote. */
export function seatsOf(history: History, roster: Roster, agentsCount: boolean): Seat[] {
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
  return [...seats.values()]
    .filter(({ listed, vote }) => listed || vote !== null)
    .map((seat) => ({ ...seat, counted: agentsCount || !seat.agent }));
}

export function summarizeVotes(seats: Seat[]): VoteSummary {
  const summary = { READY: 0, CHANGES: 0, REJECT: 0, ABSTAIN: 0 };
  for (const { vote, counted } of seats) {
    if (vote && counted) summary[vote] += 1;
  }
  return summary;
}
