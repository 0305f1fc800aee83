import { includesPerson, type Person, samePerson } from '../../people.js';
import { fitBytes } from '../../words.js';
import type { ActOf } from '../acts.js';
import type { PullPolicies, RoundComment } from '../events.js';
import { FIRST, justAfter } from '../order.js';
import { enrolledPeople, withFrozenRules } from '../policy.js';
import { type CarriedBlock, loginsOf, memberOf } from '../state.js';
import { isBlock } from '../vocabulary.js';
import { addBallot, castBallot } from './ballots.js';
import { addToHistory, addWarnings, type Draft, setWarning } from './draft.js';
import { EXCERPT_BYTES, notify } from './notices.js';
import { addMembers } from './roster.js';
import { countsAt } from './seats.js';
import { planOwnReminders } from './timing.js';

const MAX_OUTSIDE_REVIEWS = 100;

/** A push can bring other documents, and with them other rules, people and blocks. `hash` is theirs. */
export function takePolicies(round: Draft, policies: PullPolicies, hash: string): void {
  const { terms, finalPeriod, conventions, warnings, invited, reviewers, blocks } = policies;
  const { settings, named } = round;
  Object.assign(round, terms, {
    furtherPolicies: terms.furtherPolicies,
    named: { ...named, ...terms.named },
    invited,
  });
  round.signoff &&= { ...round.signoff, askedRule: terms.rule };
  round.settings = { ...settings, conventions, finalPeriod };
  if (finalPeriod?.duration !== settings.finalPeriod?.duration)
    round.decided = round.finalPeriod = undefined;
  setWarning(round, 'policies', warnings.join(' ') || undefined);
  addWarnings(round, policies.notes);

  // They may have reviewed already, so they count as there from the start.
  const roster = [...enrolledPeople(round), ...reviewers];
  const added = addMembers(round, roster, { at: round.now, order: FIRST });
  Object.assign(round, withFrozenRules(round, round.owner, round.members));
  takeOutsideReviews(round, roster);
  blocks.forEach((block) => carryBlock(round, block, hash));
  planOwnReminders(round, added);
  const undecided = added.filter(({ ballots }) => ballots.length === 0);
  if (undecided.length > 0) notify(round, { kind: 'invited' }, loginsOf(undecided));
}

/** An outsider's review decides nothing, unless a later push or a new code owner makes them a reviewer. */
export function keepOutsideReview(round: Draft, said: RoundComment, vote: ActOf<'vote'>): void {
  const { by, at, order, comment, hash } = said;
  const others = (round.outsideReviews ?? []).filter((one) => !samePerson(one.by, by));
  const note = vote.note && fitBytes(vote.note, EXCERPT_BYTES);
  const review = { by, at, order, comment, hash, decision: vote.decision, note };
  round.outsideReviews = [...others, review].slice(0, MAX_OUTSIDE_REVIEWS);
}

function takeOutsideReviews(round: Draft, roster: Person[]): void {
  for (const { decision, note, ...origin } of round.outsideReviews ?? []) {
    const counts = isBlock(decision) || countsAt(round, origin.order);
    if (counts && includesPerson(roster, origin.by))
      castBallot(round, { kind: 'vote', decision, note }, origin);
  }
  round.outsideReviews &&= round.outsideReviews.filter(({ by }) => !includesPerson(roster, by));
}

/** Each comes once. Only a decision on this very text, or a later one, answers it. */
function carryBlock(round: Draft, block: CarriedBlock, hash: string): void {
  const { login, from } = block;
  const { carriedBlocks = [] } = round;
  const member = memberOf(round, { login });
  if (!member || carriedBlocks.some((one) => one.from === from && one.login === login)) return;
  round.carriedBlocks = [...carriedBlocks, block];
  const last = member.ballots.at(-1);
  if (last && (last.hash === hash || isBlock(last.decision))) return;

  const note = `They blocked this proposal in round ${from}.`;
  const order = last ? justAfter(last.order) : FIRST;
  addBallot(member, { decision: 'block', note, at: round.now, order, hash: 'unknown', from });
  addToHistory(
    round,
    { at: round.now },
    { kind: 'block_carried', login: member.login, round: from },
  );
}
