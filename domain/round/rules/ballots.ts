import { fitBytes } from '../../words.js';
import type { ActOf } from '../acts.js';
import { compareOrder, type Origin } from '../order.js';
import type { Stakeholder } from '../schemas.js';
import type { Ballot, Member, RoundState } from '../state.js';
import type { Standings } from '../tally.js';
import { type Decision, isApproval } from '../vocabulary.js';
import { addToHistory, type Draft, keepRemark } from './draft.js';
import { notify, replyTo } from './notices.js';

/** Orders two versions of one comment. A block comes last, so that no edit lifts it. */
const RANK: Decision[] = ['approve', 'approve-note', 'abstain', 'withdraw', 'block'];
const QUOTED_REASON_BYTES = 1000;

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
  round: Draft,
  member: Member,
  { decision, note }: ActOf<'vote'>,
  origin: Origin & { lapsed?: boolean },
): void {
  const { at, order, comment } = origin;
  const hash = comment === undefined ? round.content.hash : hashAt(round, at);
  const ballot: Ballot = { decision, at, order, comment, hash };
  if (origin.lapsed && decision !== 'block') ballot.lapsed = true;
  if (member.ballots.some((held) => compareBallots(held, ballot) === 0)) return;

  const before = standingBallot(member);
  member.ballots = stillRelevant([...member.ballots, ballot].sort(compareBallots));
  if (!member.ballots.includes(ballot) || ballot.lapsed) return;
  ballot.note = keepRemark(round, note);
  addToHistory(round, origin, { kind: 'decided', decision, reason: ballot.note });
  if (decision === 'block' && standingBallot(member) === ballot && before?.decision !== 'block') {
    const reason = fitBytes(note ?? '', QUOTED_REASON_BYTES);
    notify(round, { kind: 'blocked', by: member.login, reason }, [round.owner.login]);
  }
}

/** Lapses what a comment decided, unless it is a block or the comment is known to say so still. */
export function lapseBallots(round: Draft, comment: string, stillSays?: Decision): void {
  for (const member of round.members) {
    for (const [index, ballot] of member.ballots.entries()) {
      if (ballot.comment !== comment) continue;
      const { decision } = ballot;
      if (ballot.lapsed || decision === 'block' || decision === stillSays) continue;
      member.ballots = member.ballots.with(index, { ...ballot, lapsed: true });
      if (index < member.ballots.length - 1) continue;
      addToHistory(round, { at: round.now }, { kind: 'lapsed', login: member.login, decision });
      const advice = `Your decision (${decision}) has lapsed, because its comment was edited or deleted. Post it again in a new comment.`;
      replyTo(round, comment, member.login, advice);
    }
  }
}

/** The comments whose edit or deletion would change something. */
export function watchedComments(round: RoundState): string[] {
  return round.members
    .flatMap(({ ballots }) => ballots)
    .filter(({ decision, lapsed }) => decision !== 'block' && !lapsed)
    .flatMap(({ comment }) => comment ?? []);
}

export function stakeholdersOf(round: RoundState): Stakeholder[] {
  return round.members.map((member) => {
    const { login, responded } = member;
    const ballot = standingBallot(member);
    if (!ballot || ballot.decision === 'withdraw') return { login, responded };
    const { decision, note, at, hash } = ballot;
    const decided = { login, responded, decision, note, decided_at: at };
    if (!isApproval(decision)) return decided;
    if (hash === round.content.hash) return { ...decided, content_hash: hash, stale: false };
    const changed = round.earlierContents.findLast((content) => content.hash === hash)?.changed;
    return { ...decided, content_hash: hash, stale: true, changed_sections: changed ?? [] };
  });
}

export function standingsOf(round: RoundState): Standings {
  const [{ rule, owner, signoff }, stakeholders] = [round, stakeholdersOf(round)];
  return { rule, owner: owner.login, stakeholders, expired: signoff?.expired };
}

/**
 * A comment may be read long after it was made: it is about the content of its own time. Forges
 * stamp whole seconds, so a change with the comment's own stamp may have come after it.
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
