import { includesPerson, samePerson } from '../../people.js';
import { compareOrder, type Order, type Origin } from '../order.js';
import { namesIn } from '../policy.js';
import type { Stakeholder } from '../schemas.js';
import {
  type Ballot,
  decidingSince,
  type Member,
  memberOf,
  type RoundState,
  type Voter,
  votersIn,
} from '../state.js';
import { shortfall, type Standings } from '../tally.js';
import { isApproval, isBlock } from '../vocabulary.js';

/** A stakeholder's place in the tally, with the decision that stands there and who made it. */
export interface FilledSeat {
  member: Member;
  voter: Voter;
  ballot?: Ballot;
}

interface Delegated {
  voter: Voter;
  ballot: Ballot;
  /** Those whose seat it may take. */
  seats: Member[];
}

/**
 * The latest decision stands. If that one has lapsed, it brings back no earlier approval, and it
 * does not lift the block before it.
 */
export function standingBallot({ ballots }: Voter): Ballot | undefined {
  const [latest, previous] = ballots.toReversed();
  if (!latest?.lapsed) return latest?.decision === 'withdraw' ? undefined : latest;
  if (previous && !previous.lapsed && !isBlock(previous.decision)) return undefined;
  return ballots.findLast(({ decision }) => isBlock(decision));
}

/** Whether a decision that was made then belongs to the present vote. */
export function countsAt(round: RoundState, order: Order): boolean {
  const since = decidingSince(round);
  return since !== undefined && compareOrder(order, since) >= 0;
}

/** The actor's own seat, if they had one at the time. */
export function ownSeat(round: RoundState, { by, order }: Origin): Member | undefined {
  const member = by.agent ? undefined : memberOf(round, by);
  return member && (!member.joined || compareOrder(order, member.joined) > 0) ? member : undefined;
}

/** The seats of those whose delegate the actor is. The owner is nobody's. */
export function delegatedSeats(round: RoundState, { by, standsInFor }: Origin): Member[] {
  if (by.agent || samePerson(by, round.owner)) return [];
  return round.members.filter((member) => {
    if (member.delegate) return samePerson(member.delegate, by);
    return standsInFor && includesPerson(standsInFor, member) && !samePerson(member, by);
  });
}

/** Whether the actor speaks for a stakeholder: themselves, or someone who is away. */
export function hasSeat(round: RoundState, origin: Origin): boolean {
  const isMember = !origin.by.agent && memberOf(round, origin.by) !== undefined;
  return isMember || delegatedSeats(round, origin).length > 0;
}

/** A delegate's decision is for a seat until its own holder says something later. */
export function isFor(ballot: Ballot, member: Member): boolean {
  const lastWords = [member.ballots.findLast(({ lapsed }) => !lapsed)?.order, member.joined];
  return (
    includesPerson(ballot.delegateOf ?? [], member) &&
    lastWords.every((order) => !order || compareOrder(order, ballot.order) < 0)
  );
}

/** Nobody fills two seats: a decision that could stand in several stands where it does most. */
export function seatsOf(round: RoundState): FilledSeat[] {
  const delegated = votersIn(round)
    .flatMap((voter): Delegated[] => {
      const ballot = standingBallot(voter);
      if (!ballot?.delegateOf) return [];
      return [{ voter, ballot, seats: round.members.filter((member) => isFor(ballot, member)) }];
    })
    .sort((a, b) => compareOrder(a.ballot.order, b.ballot.order));
  const otherWishes = delegated.flatMap(({ voter, seats }) =>
    seats.length > 1 || round.members.some((member) => member === voter)
      ? seats.map((seat) => [voter, seat] as const)
      : [],
  );
  let wishes = new Map<Voter, Member>();
  let best = seatsGiven(round, delegated, wishes);
  if (otherWishes.length === 0) return best;
  let least = shortfall(standingsWith(round, best));
  for (let before = Infinity; least > 0 && least < before;) {
    before = least;
    for (const [voter, seat] of otherWishes) {
      const tried = new Map(wishes).set(voter, seat);
      const seats = seatsGiven(round, delegated, tried);
      const lacking = shortfall(standingsWith(round, seats));
      if (lacking < least) [wishes, best, least] = [tried, seats, lacking];
    }
  }
  return best;
}

/** Without a wish, a stakeholder stays in their own seat, and anyone else takes the first one. */
function seatsGiven(
  round: RoundState,
  delegated: Delegated[],
  wishes: Map<Voter, Member>,
): FilledSeat[] {
  const seats = round.members.map((member): FilledSeat => ({
    member,
    voter: member,
    ballot: standingBallot(member),
  }));
  for (const { voter, ballot, seats: theirs } of delegated) {
    const own = seats.find((seat) => seat.ballot === ballot);
    if (own && !isApproval(ballot.decision)) continue;
    const open = seats.filter(
      (seat) => theirs.includes(seat.member) && !isBlock(seat.ballot?.decision),
    );
    const empty = open.filter((seat) => !seat.ballot || isStale(round, seat.ballot));
    // A stakeholder's approval may be meant for their own seat, so it takes only an empty one.
    const wished = (own ? empty : open).find(({ member }) => member === wishes.get(voter));
    const taken = wished ?? own ?? empty[0] ?? open[0];
    if (own) own.ballot = undefined;
    if (taken) Object.assign(taken, { voter, ballot });
  }
  return seats;
}

export function stakeholdersOf(round: RoundState): Stakeholder[] {
  return standingsOf(round).stakeholders;
}

export function standingsOf(round: RoundState): Standings & { stakeholders: Stakeholder[] } {
  return standingsWith(round, seatsOf(round));
}

function standingsWith(round: RoundState, seats: FilledSeat[]): ReturnType<typeof standingsOf> {
  const namesOf = namesIn(round);
  return {
    rule: round.rule,
    added_rule: round.addedRule,
    policy: round.policy,
    further_policies: round.furtherPolicies,
    owner: round.owner.login,
    stakeholders: seats.map(({ member, voter, ballot }) => ({
      login: member.login,
      account_id: member.id,
      named_as: namesOf(member),
      delegate: member.delegate?.login,
      responded: member.responded,
      ...(ballot && decisionIn(round, ballot)),
      ...(ballot && voter !== member && { decided_by: voter.login }),
    })),
    items: round.items,
    lifted_blocks: round.liftedBlocks,
    unclear_blocks: round.unclearBlocks?.map(({ by, until }) => ({ login: by.login, until })),
    expired: round.signoff?.expired,
  };
}

function decisionIn(round: RoundState, ballot: Ballot): Partial<Stakeholder> {
  const { decision, note, at: decided_at, hash } = ballot;
  if (decision === 'withdraw') return {};
  // What rejected another text, or in another sign-off, only blocks this one.
  const isOfThisSignoff = countsAt(round, ballot.order);
  if (decision === 'reject' && (hash !== round.content.hash || !isOfThisSignoff))
    return { decision: 'block', note, decided_at };
  if (!isApproval(decision)) return { decision, note, decided_at };
  const approval = {
    decision,
    note,
    decided_at,
    content_hash: hash,
    stale: isStale(round, ballot),
  };
  if (!approval.stale) return approval;
  const changed = round.earlierContents.findLast((content) => content.hash === hash)?.changed;
  return { ...approval, changed_sections: changed ?? [] };
}

function isStale({ content }: RoundState, { decision, hash }: Ballot): boolean {
  return isApproval(decision) && hash !== content.hash;
}
