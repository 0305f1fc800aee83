import { includesPerson, samePerson } from '../../people.js';
import { fitBytes } from '../../words.js';
import type { ActOf } from '../acts.js';
import type { CarriedBlock, PullPolicies, RoundComment } from '../events.js';
import { FIRST } from '../order.js';
import { enrolledPeople, withFrozenRules } from '../policy.js';
import { type Ballot, loginsOf, memberOf } from '../state.js';

import { addBallot, castBallot } from './ballots.js';
import { addToHistory, addWarnings, type Draft, setWarning } from './draft.js';
import { EXCERPT_BYTES, notify } from './notices.js';
import { addMembers } from './roster.js';
import { planOwnReminders } from './timing.js';

const MAX_OUTSIDE_REVIEWS = 100;

/** A push can bring other documents, and with them other rules, people and blocks. */
export function takePolicies(round: Draft, policies: PullPolicies): void {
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
  blocks.forEach((block) => carryBlock(round, block));
  if (added.length === 0) return;
  planOwnReminders(round, added);
  for (const { decision, note, ...origin } of round.outsideReviews ?? []) {
    if (includesPerson(added, origin.by))
      castBallot(round, { kind: 'vote', decision, note }, origin);
  }
  round.outsideReviews &&= round.outsideReviews.filter(({ by }) => !includesPerson(added, by));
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

/** It comes before all else, so whatever its author says on this pull request replaces it. */
function carryBlock(round: Draft, { login, from }: CarriedBlock): void {
  const member = memberOf(round, { login });
  if (!member || member.ballots.length > 0) return;
  const note = `They blocked this proposal in round ${from}.`;
  const ballot: Ballot = {
    decision: 'block',
    note,
    at: round.now,
    order: FIRST,
    hash: 'unknown',
    from,
  };
  addBallot(member, ballot);
  addToHistory(
    round,
    { at: round.now },
    { kind: 'block_carried', login: member.login, round: from },
  );
}
