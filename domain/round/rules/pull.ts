import { type Person, samePerson } from '../../people.js';
import type { EventOf } from '../events.js';
import { justAfter, type Order } from '../order.js';
import { type Ballot, type Voter, votersIn } from '../state.js';
import { tally } from '../tally.js';
import { isBlock } from '../vocabulary.js';
import { addBallot } from './ballots.js';
import { blockedSeats, mayOverrule, noteLifted } from './blocks.js';
import { addToHistory, type Draft } from './draft.js';
import { notify, replyTo } from './notices.js';
import { close } from './outcome.js';
import { standingBallot, standingsOf } from './seats.js';
import { signOffByItself } from './stages.js';

/** Any writer can dismiss a review, so that takes an approval away, and seldom a block. */
export function takeDismissal(round: Draft, { comment, by, reason }: EventOf<'dismissed'>): void {
  round.outsideReviews &&= round.outsideReviews.filter(
    (one) => one.comment !== comment || (isBlock(one.decision) && !mayLift(round, one.by, by)),
  );
  const voter = votersIn(round).find(({ ballots }) =>
    ballots.some((one) => one.comment === comment),
  );
  const ballot = voter?.ballots.find((one) => one.comment === comment);
  if (!voter || !ballot || ballot.lapsed) return;
  const stands = standingBallot(voter) === ballot;
  if (isBlock(ballot.decision)) {
    if (!stands || !liftBlock(round, voter, ballot, by, reason)) return;
  } else {
    voter.ballots = voter.ballots.map((one) => (one === ballot ? { ...one, lapsed: true } : one));
    // Or else a block that this approval had lifted would stand again.
    if (stands) withdraw(round, voter, ballot);
  }
  if (stands)
    addToHistory(
      round,
      { at: round.now, by },
      { kind: 'dismissed', login: voter.login, decision: ballot.decision },
    );
}

function mayLift(round: Draft, blocker: Person, by: Person | undefined): boolean {
  return by !== undefined && (samePerson(by, blocker) || mayOverrule(round, by));
}

function liftBlock(
  round: Draft,
  voter: Voter,
  ballot: Ballot,
  by: Person | undefined,
  reason = '',
): boolean {
  if (!by || !mayLift(round, voter, by)) {
    const advice = `The review by ${voter.login} was dismissed, but its block stands. ${voter.login} can lift it with a new review, and one of Plenum's admins can overrule it.`;
    replyTo(round, `${ballot.comment}-dismissed`, (by ?? round.owner).login, advice);
    return false;
  }

  const seat = blockedSeats(round).find((one) => one.ballot === ballot);
  const order = withdraw(round, voter, ballot);
  if (samePerson(by, voter) || !seat) return true;
  noteLifted(
    round,
    seat,
    { how: 'dismissed', reason: reason || undefined },
    { by, at: round.now, order },
  );
  const facts = {
    login: voter.login,
    by: by.login,
    reason: reason || 'They dismissed the review.',
  };
  notify(round, { kind: 'overruled', ...facts }, [voter.login]);
  return true;
}

/** It goes right after the ballot, so that whatever its author has said since still stands. */
function withdraw(round: Draft, voter: Voter, ballot: Ballot): Order {
  const order = justAfter(ballot.order);
  addBallot(voter, { decision: 'withdraw', at: round.now, order, hash: round.content.hash });
  return order;
}

/** All that was said until the merge or the closing has been taken in, and so has the content. */
export function endWithPull(round: Draft, { isMerged, at, by }: EventOf<'pull_ended'>): void {
  const { state } = tally(standingsOf(round));
  const { settings, finalPeriod, documentMissing } = round;
  // A merge that waited for the check may still bear an earlier second, on the forge's clock.
  const hasWaited =
    !settings.finalPeriod ||
    round.decided === 'approved' ||
    (finalPeriod !== undefined && finalPeriod.end.at <= at);
  const isApproved = state === 'approved' && hasWaited && !documentMissing;
  if (isMerged ? !isApproved : state !== 'rejected')
    return close(round, isMerged ? 'bypassed' : 'cancelled', { at, by });

  signOffByItself(round, at);
  close(round, isMerged ? 'approved' : 'rejected', { at });
}
