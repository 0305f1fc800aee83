import { unprocessable } from '../errors.js';
import { distinctPeople, includesPerson, samePerson } from '../people.js';
import { percentOf, readPercentage, votesNeeded } from '../quorum.js';
import { counted, listed } from '../words.js';
import type { Rule } from './requests.js';
import type { Stakeholder, Verdict } from './schemas.js';
import { loginsOf } from './state.js';
import { isApproval } from './vocabulary.js';

const DEFAULT_APPROVALS = 2;
const DEFAULT_PERCENTAGE = 66;

type Voter = Pick<Stakeholder, 'login' | 'decision' | 'stale'>;

export interface Standings {
  rule: Rule;
  owner: string;
  stakeholders: readonly Voter[];
  /** The sign-off deadline has passed. */
  expired?: boolean;
}

interface Arithmetic {
  needed: number;
  met: boolean;
  sum: string;
}

/** Silence is never consent: only a current approval counts for the document. */
export function tally(standings: Standings): Verdict {
  const [{ stakeholders }, voters] = [standings, votersOf(standings)];
  const { needed, met, sum } = arithmetic(standings.rule, voters);
  const blockers = loginsOf(stakeholders.filter(({ decision }) => decision === 'block'));
  const silent = loginsOf(voters.filter(({ decision }) => decision === undefined));
  const stale = loginsOf(voters.filter((voter) => voter.stale));
  const abstaining = loginsOf(voters.filter(({ decision }) => decision === 'abstain'));
  const ownerApproves = stakeholders.some((one) => approves(one) && !voters.includes(one));

  const reason = [
    blockers.length > 0 && `Blocked by ${listed(blockers)}.`,
    sum,
    abstaining.length > 0 && `Abstaining: ${listed(abstaining)}.`,
    ownerApproves && "The owner's own approval does not count.",
    stale.length > 0 && `Approved an earlier content: ${listed(stale)}.`,
    silent.length > 0 && `No decision from ${listed(silent)}.`,
    silent.length + stale.length === 0 && 'Nobody is missing.',
  ];
  return {
    state: stateOf(blockers.length > 0, met, standings.expired ?? false),
    reason: reason.filter(Boolean).join(' '),
    approvals: voters.filter(approves).length,
    needed,
    missing: [...stale, ...silent],
    blocked_by: blockers,
  };
}

/** The rule with its defaults filled in, so that later changes of roster or release leave it be. */
export function freezeRule(standings: Standings): Rule {
  const { rule } = standings;
  const owner_counts = rule.owner_counts ?? false;
  const voters = votersOf(standings).length;
  switch (rule.type) {
    case 'count':
      return { ...rule, owner_counts, minimum_approvals: minimumOf(rule, voters) };
    case 'percentage':
      return { ...rule, owner_counts, percentage: rule.percentage ?? DEFAULT_PERCENTAGE };
    case 'required_approvers': {
      const { minimum_optional = 0 } = rule;
      return { ...rule, owner_counts, required_approvers: requiredOf(rule), minimum_optional };
    }
  }
}

/** Refuses a rule that would fail even if everyone approved. */
export function assertRuleCanBeMet(standings: Standings): void {
  const approving = (login: string): Voter => ({ login, decision: 'approve' });
  const stakeholders = loginsOf(standings.stakeholders).map(approving);
  const { met, sum } = arithmetic(standings.rule, votersOf({ ...standings, stakeholders }));
  if (met) return;
  const ownerIsLeftOut = votersOf(standings).length < stakeholders.length;
  throw unprocessable(
    'rule_cannot_be_met',
    `The sign-off rule cannot be met. Even if every stakeholder approved: ${sum}${ownerIsLeftOut ? " The owner's own approval does not count." : ''} Add stakeholders or choose another rule.`,
  );
}

export function describeRule(rule: Rule): string {
  switch (rule.type) {
    case 'count':
      return `${counted(rule.minimum_approvals ?? DEFAULT_APPROVALS, 'approval')} and no block`;
    case 'percentage':
      return `approval by ${shareOf(rule)} of those who do not abstain, and no block`;
    case 'required_approvers': {
      const others = rule.minimum_optional ? ` and ${counted(rule.minimum_optional, 'other')}` : '';
      return `approval by ${listed(requiredOf(rule))}${others}, and no block`;
    }
  }
}

/** Those whose approval counts. A rule that requires the owner by name counts the owner. */
export function votersOf({ rule, owner, stakeholders }: Standings): Voter[] {
  const named = rule.type === 'required_approvers' && includesPerson(requiredOf(rule), owner);
  return stakeholders.filter(
    ({ login }) => rule.owner_counts || named || !samePerson(login, owner),
  );
}

function stateOf(blocked: boolean, met: boolean, expired: boolean): Verdict['state'] {
  if (blocked) return 'blocked';
  if (met) return 'approved';
  return expired ? 'no_quorum' : 'pending';
}

function arithmetic(rule: Rule, voters: Voter[]): Arithmetic {
  const approvers = loginsOf(voters.filter(approves));
  const approvals = approvers.length;
  switch (rule.type) {
    case 'count': {
      const needed = minimumOf(rule, voters.length);
      const sum = `${approvals} of ${voters.length} approve; the rule needs ${needed}.`;
      return { needed, met: approvals >= needed, sum };
    }
    case 'percentage': {
      const base = voters.filter(({ decision }) => decision !== 'abstain').length;
      const wanted = readPercentage(rule.percentage ?? DEFAULT_PERCENTAGE);
      // Abstentions alone approve nothing.
      const needed = Math.max(1, votesNeeded(base, wanted));
      const share = percentOf(approvals, base, 1);
      const sum = `${approvals} of ${base} who do not abstain approve (${share}%); the rule needs ${shareOf(rule)}, which takes ${needed}.`;
      return { needed, met: approvals >= needed, sum };
    }
    case 'required_approvers': {
      const required = requiredOf(rule);
      const lacking = required.filter((login) => !includesPerson(approvers, login));
      const given = required.length - lacking.length;
      const minimum = rule.minimum_optional ?? 0;
      const without = lacking.length > 0 ? ` (not ${listed(lacking)})` : '';
      return {
        needed: required.length + minimum,
        met: lacking.length === 0 && approvals - given >= minimum,
        sum: `${given} of ${required.length} required approvers approve${without}, and ${approvals - given} of the others; the rule needs ${minimum} of those.`,
      };
    }
  }
}

type RuleOf<Type> = Extract<Rule, { type: Type }>;

function minimumOf(rule: RuleOf<'count'>, voters: number): number {
  return rule.minimum_approvals ?? Math.max(1, Math.min(DEFAULT_APPROVALS, voters));
}

function requiredOf(rule: RuleOf<'required_approvers'>): string[] {
  return distinctPeople(rule.required_approvers.map((login) => login.replace(/^@/, '')));
}

function shareOf({ percentage = DEFAULT_PERCENTAGE }: RuleOf<'percentage'>): string {
  return typeof percentage === 'string' ? percentage : `${percentage}%`;
}

export function approves({ decision, stale }: Voter): boolean {
  return isApproval(decision) && !stale;
}
