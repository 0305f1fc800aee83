import { notify, replyTo } from './notices.js';
import { keepRemark } from './remarks.js';
import type { Stakeholder } from './shapes.js';
import { shorten } from './shorten.js';
import {
  type Ballot,
  compareOrder,
  type Member,
  type Origin,
  recordEvent,
  type RoundState,
} from './state.js';
import type { Poll } from './tally.js';
import { type Decision, isApproval } from './vocabulary.js';

/** Orders two versions of one comment. A block comes last, so that no edit lifts it. */
const RANK: Decision[] = ['approve', 'approve-note', 'abstain', 'withdraw', 'block'];
const QUOTED_REASON_BYTES = 1000;

export interface Vote {
  decision: Decision;
  note?: string;
}

/**
 * The latest decision stands. If that one has lapsed, it brings back no earlier approval, and it
 * does not lift the block before it.
 */
export function standingBallot({ ballots }: Member): Ballot | undefined {
  const [latest, previous] = ballots.toReversed();
  if (!latest?.lapsed) return latest?.decision === 'withdraw' ? undefined : latest;
  if (previous && !previous.lapsed && previous.decision !== 'block') return undefined;
  return ballots.findLast(({ decision }) => decision === 'block');
}

/** The same votes give the same standing in any order, and however often each comes. */
export function castBallot(
  state: RoundState,
  member: Member,
  { decision, note }: Vote,
  origin: Origin & { lapsed?: boolean },
): void {
  const { at, order, comment } = origin;
  const hash = comment === undefined ? state.content.hash : hashAt(state, at);
  const ballot: Ballot = { decision, at, order, comment, hash };
  if (origin.lapsed && decision !== 'block') ballot.lapsed = true;
  if (member.ballots.some((held) => compareBallots(held, ballot) === 0)) return;

  const before = standingBallot(member);
  member.ballots = stillRelevant([...member.ballots, ballot].sort(compareBallots));
  if (!member.ballots.includes(ballot)) return;
  state.pending.issueEdit = true;
  if (ballot.lapsed) return;
  ballot.note = keepRemark(state, note);
  recordEvent(state, origin, `Decided: ${decision}${note ? `: ${note}` : ''}`);
  if (decision === 'block' && standingBallot(member) === ballot && before?.decision !== 'block') {
    const reason = shorten(note ?? '', QUOTED_REASON_BYTES);
    notify(state, { kind: 'blocked', by: member.login, reason }, [state.owner]);
  }
}

/** Lapses what a comment decided, unless it is a block or the comment is known to say so still. */
export function lapseBallots(
  state: RoundState,
  comment: number,
  now: string,
  stillSays?: Decision,
): void {
  for (const member of state.members) {
    for (const ballot of member.ballots.filter((held) => held.comment === comment)) {
      const { decision } = ballot;
      if (ballot.lapsed || decision === 'block' || decision === stillSays) continue;
      const wasLatest = ballot === member.ballots.at(-1);
      ballot.lapsed = true;
      if (!wasLatest) continue;
      recordEvent(state, { at: now }, `Decided by ${member.login}, but lapsed: ${decision}`);
      replyTo(
        state,
        { id: comment, author: member.login },
        `Your decision (${decision}) has lapsed, because its comment was edited or deleted. Post it again in a new comment.`,
      );
    }
  }
}

/** The comments whose edit or deletion would change something. */
export function watchedComments(state: RoundState): number[] {
  return state.members
    .flatMap(({ ballots }) => ballots)
    .filter(({ decision, lapsed }) => decision !== 'block' && !lapsed)
    .flatMap(({ comment }) => comment ?? []);
}

export function stakeholdersOf(state: RoundState): Stakeholder[] {
  return state.members.map((member) => {
    const { login, responded } = member;
    const ballot = standingBallot(member);
    if (!ballot || ballot.decision === 'withdraw') return { login, responded };
    const { decision, note, at, hash } = ballot;
    const decided = { login, responded, decision, note, decided_at: at };
    if (!isApproval(decision)) return decided;
    if (hash === state.content.hash) return { ...decided, content_hash: hash, stale: false };
    const changed = state.earlierContents.findLast((content) => content.hash === hash)?.changed;
    return { ...decided, content_hash: hash, stale: true, changed_sections: changed ?? [] };
  });
}

export function pollOf(state: RoundState): Poll {
  const { rule, owner, signoff } = state;
  return { rule, owner, stakeholders: stakeholdersOf(state), expired: signoff?.expired };
}

/**
 * A comment may be read long after it was made: it is about the content of its own time. GitHub
 * stamps whole seconds, so a change with the comment's own stamp may have come after it.
 */
function hashAt({ earlierContents, content }: RoundState, at: string): string {
  const contents = [...earlierContents, content];
  return contents.findLast(({ since }) => Date.parse(since) < Date.parse(at))?.hash ?? 'unknown';
}

function compareBallots(a: Ballot, b: Ballot): number {
  return compareOrder(a.order, b.order) || RANK.indexOf(a.decision) - RANK.indexOf(b.decision);
}

/** `standingBallot` reads no more than the last two and the last block. */
function stillRelevant(ballots: Ballot[]): Ballot[] {
  const lastBlock = ballots.findLast(({ decision }) => decision === 'block');
  return ballots.filter((ballot, index) => index >= ballots.length - 2 || ballot === lastBlock);
}
