import { unprocessable } from '../errors.js';
import { includesPerson, samePerson } from '../people.js';
import { listed } from '../words.js';
import type { Rule } from './requests.js';
import {
  answeringTo,
  arithmetic,
  type Arithmetic,
  describeRule,
  hasOpenSeats,
  isLogin,
  namedBy,
  type Seat,
  withDefaults,
} from './rule.js';
import type { Item, LiftedBlock, Round, Verdict } from './schemas.js';
import { isApproval, isBlock } from './vocabulary.js';

/** All that a verdict follows from, under the names that a round and its record give it. */
export interface Standings extends Pick<
  Round,
  'rule' | 'added_rule' | 'policy' | 'further_policies' | 'owner' | 'unclear_blocks'
> {
  stakeholders: readonly Seat[];
  items?: readonly Item[];
  lifted_blocks?: readonly LiftedBlock[];
  /** The sign-off deadline has passed. */
  expired?: boolean;
}

/** Silence is never consent: only a current approval counts for the document. */
export function tally(standings: Standings): Verdict {
  const { stakeholders, items = [], unclear_blocks = [], lifted_blocks = [] } = standings;
  const voters = votersOf(standings);
  const { binding, added } = countsOf(standings, approves);
  const who = (seats: readonly Seat[], is: (seat: Seat) => unknown): string[] =>
    seats.filter(is).map(({ login }) => login);
  const blockers = who(stakeholders, ({ decision }) => isBlock(decision));
  const rejecting = who(stakeholders, rejects);
  const concerns = items.filter(holdsVerdict).map(({ id }) => id);
  const unclear = unclear_blocks.map(({ login }) => login);
  const silent = who(voters, (seat) => isSilent(seat, stakeholders));
  const stale = who(voters, ({ stale }) => stale);
  const abstaining = who(voters, ({ decision }) => decision === 'abstain');
  const uncounted = who(stakeholders, (one) => approves(one) && !voters.includes(one));
  const outsiders = uncounted.filter((login) => !samePerson(login, standings.owner));
  const held = [...concerns, ...unclear];

  const isRejected =
    rejecting.length > 0 &&
    countsOf(standings, rejects).binding.some(({ lacking }) => lacking === 0);
  const isMet = binding.every(({ lacking }) => lacking === 0) && !added?.lacking;
  const unmet = standings.expired && !isMet ? 'no_quorum' : 'pending';
  const unblocked = isMet && held.length === 0 ? 'approved' : unmet;
  const blocked = isRejected ? 'rejected' : 'blocked';
  const reason = [
    isRejected
      ? `Rejected by ${listed(rejecting)}, who are as many as the rule needs.`
      : blockers.length > 0 && `Blocked by ${listed(blockers)}.`,
    concerns.length > 0 && `Held until these concerns are resolved: ${listed(concerns)}.`,
    unclear.length > 0 && `Held because ${listed(unclear)} may have meant to block.`,
    ...binding.map(({ sum }) => sum),
    added && `For the added rule: ${added.sum}`,
    ...stakeholders.map(({ login, decided_by: by }) => by && `${by} decided for ${login}.`),
    ...lifted_blocks.map(describeLifting),
    abstaining.length > 0 && `Abstaining: ${listed(abstaining)}.`,
    uncounted.length > outsiders.length && "The owner's own approval does not count.",
    outsiders.length > 0 && `The rule does not count the approval of ${listed(outsiders)}.`,
    stale.length > 0 && `The text has changed since ${listed(stale)} approved it.`,
    silent.length > 0 && `No decision from ${listed(silent)}.`,
    voters.length > 0 &&
      silent.length + stale.length === 0 &&
      (areTooFew(standings)
        ? 'Too few people can approve to meet the rule.'
        : 'Nobody is missing.'),
  ];
  return {
    state: blockers.length > 0 ? blocked : unblocked,
    reason: [...new Set(reason.filter(Boolean))].join(' '),
    ...progressOf(added?.lacking ? [...binding, added] : binding),
    missing: [...stale, ...silent],
    blocked_by: blockers,
    ...(held.length > 0 && { held_by: held }),
  };
}

/** How many more approvals it would take. */
export function shortfall(standings: Standings): number {
  const { binding, added } = countsOf(standings, approves);
  return binding.reduce((sum, { lacking }) => sum + lacking, added?.lacking ?? 0);
}

export function freezeRule(standings: Standings): Rule {
  return withDefaults(standings.rule, votersFor(standings).length);
}

/** Refuses a rule that would fail even if everyone approved. `why` may say who was not found. */
export function assertRuleCanBeMet(
  standings: Standings,
  why: readonly string[] = [],
  advice = 'Add stakeholders or choose another rule.',
): void {
  const stakeholders = standings.stakeholders.map(({ login, named_as }): Seat => ({
    login,
    named_as,
    decision: 'approve',
  }));
  const willing = { ...standings, stakeholders };
  const { binding, added } = countsOf(willing, approves);
  const unmet = [...binding, added].find((count) => count?.lacking);
  if (!unmet) return;
  const { owner } = standings;
  const isOwnerLeftOut =
    includesPerson(stakeholders, owner) && !includesPerson(votersOf(willing), owner);
  const detail = [
    `The sign-off rule cannot be met. Even if every stakeholder approved: ${unmet.sum}`,
    isOwnerLeftOut && "The owner's own approval does not count.",
    ...why,
    standings.policy
      ? `The policy is set under kinds.${standings.policy.kind} in plenum.yaml.`
      : advice,
  ];
  throw unprocessable('rule_cannot_be_met', detail.filter(Boolean).join(' '));
}

export function describeTerms(
  round: Pick<Standings, 'rule' | 'added_rule' | 'policy' | 'further_policies'>,
): string {
  const { rule, added_rule, further_policies = [] } = round;
  const describe = ({ rule, policy }: Pick<Standings, 'rule' | 'policy'>): string => {
    const among = hasOpenSeats(rule) && policy?.stakeholders.length;
    return describeRule(rule) + (among ? ` (only ${listed(policy.stakeholders)} can count)` : '');
  };
  const others = [...further_policies, ...(added_rule ? [{ rule: added_rule }] : [])];
  const added = others.map((other) => `, as well as ${describe(other)}`).join('');
  const comma = rule.type === 'count' && !added ? '' : ',';
  return `${describe(round)}${added}${comma} and no block`;
}

/** Those whose approval counts for the rule, or for the one added to it. */
export function votersOf(standings: Standings): Seat[] {
  const { added_rule, owner, stakeholders } = standings;
  const added = added_rule ? votersFor({ rule: added_rule, owner, stakeholders }) : [];
  const voters = new Set([...policiesOf(standings).flatMap(votersFor), ...added]);
  return stakeholders.filter((seat) => voters.has(seat));
}

/** A delegate who has decided in another's seat has left their own empty, and is not silent. */
export function isSilent({ login, decision }: Seat, seats: readonly Seat[]): boolean {
  return decision === undefined && !seats.some(({ decided_by }) => decided_by === login);
}

export function approves({ decision, stale }: Seat): boolean {
  return isApproval(decision) && !stale;
}

export function holdsVerdict({ in_signoff, status }: Item): boolean {
  return in_signoff === true && status === 'open';
}

export function describeLifting({ login, how, by }: LiftedBlock): string {
  if (how !== 'removed') return `${by} ${how} the block by ${login}.`;
  return `${by} removed ${login} from the roster, which lifted their block.`;
}

function rejects({ decision }: Seat): boolean {
  return decision === 'reject';
}

function countsOf(
  standings: Standings,
  supports: (seat: Seat) => boolean,
): { binding: Arithmetic[]; added?: Arithmetic } {
  const count = (terms: Standings): Arithmetic => {
    const voters = votersFor(terms);
    return arithmetic(terms.rule, voters, voters.filter(supports));
  };
  const { added_rule: rule, owner, stakeholders } = standings;
  const binding = policiesOf(standings).map((terms, _, all) => {
    const counted = count(terms);
    return all.length > 1
      ? { ...counted, sum: `For ${terms.policy?.kind}: ${counted.sum}` }
      : counted;
  });
  return { binding, added: rule && count({ rule, owner, stakeholders }) };
}

function policiesOf(standings: Standings): Standings[] {
  const { further_policies = [] } = standings;
  return [standings, ...further_policies.map((further) => ({ ...standings, ...further }))];
}

/** Of several rules, that of the one which is furthest from being met. */
function progressOf(counts: Arithmetic[]): Pick<Verdict, 'approvals' | 'needed'> {
  const { given, needed, lacking } = counts.reduce((worst, one) =>
    one.lacking > worst.lacking ? one : worst,
  );
  // While a named approver is missing, spare approvals of others bring the rule no nearer.
  return { approvals: lacking > 0 ? needed - lacking : given, needed };
}

/** Those whose approval counts for `rule`. One that requires the owner by name counts the owner. */
function votersFor({ rule, policy, owner, stakeholders }: Standings): Seat[] {
  const [named, own] = [namedBy(rule), policy?.stakeholders ?? []];
  const isRequired = answeringTo(rule.type === 'required_approvers' ? named.filter(isLogin) : []);
  const isNamed = answeringTo(rule.type === 'groups' ? named : [...named, ...own]);
  const isOpenToAll = rule.type !== 'groups' && own.length === 0;
  return stakeholders.filter((seat) => {
    if (samePerson(seat.login, owner) && !rule.owner_counts && !isRequired(seat)) return false;
    return isOpenToAll || isNamed(seat);
  });
}

/** The rule would not be met even if all who have decided approved. */
function areTooFew(standings: Standings): boolean {
  const { binding, added } = countsOf(standings, ({ decision }) => decision !== undefined);
  return [...binding, added].some((count) => count?.lacking);
}
