import { unprocessable } from '../../../domain/errors.js';
import type { Rule } from './shapes.js';
import type { Stakeholder, Verdict } from './shapes.js';
import { listed } from './shorten.js';
import { hasLogin, isApproval, sameLogin } from './vocabulary.js';

const DEFAULT_APPROVALS = 2;
const DEFAULT_PERCENTAGE = 66;

type Voter = Pick<Stakeholder, 'login' | 'decision' | 'stale'>;

export interface Poll {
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
export function tally(poll: Poll): Verdict {
  const voters = votersOf(poll);
  const { needed, met, sum } = arithmetic(poll.rule, voters);
  const blockers = loginsOf(poll.stakeholders.filter(({ decision }) => decision === 'block'));
  const silent = loginsOf(voters.filter(({ decision }) => decision === undefined));
  const stale = loginsOf(voters.filter((voter) => voter.stale));
  const abstaining = loginsOf(voters.filter(({ decision }) => decision === 'abstain'));
  const ownerApproves = poll.stakeholders.some((one) => approves(one) && !voters.includes(one));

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
    state: stateOf(blockers.length > 0, met, poll.expired ?? false),
    reason: reason.filter(Boolean).join(' '),
    approvals: voters.filter(approves).length,
    needed,
    missing: [...stale, ...silent],
    blocked_by: blockers,
  };
}

/** The rule with its defaults filled in, so that later changes of roster or release leave it be. */
export function freezeRule(poll: Poll): Rule {
  const { rule } = poll;
  const owner_counts = rule.owner_counts ?? false;
  switch (rule.type) {
    case 'count':
      return { ...rule, owner_counts, minimum_approvals: minimumOf(rule, votersOf(poll).length) };
    case 'percentage':
      return { ...rule, owner_counts, percentage: rule.percentage ?? DEFAULT_PERCENTAGE };
    case 'required_approvers':
      return {
        ...rule,
        owner_counts,
        required_approvers: requiredOf(rule),
        minimum_optional: rule.minimum_optional ?? 0,
      };
  }
}

/** Refuses a rule that would fail even if everyone approved. */
export function assertRuleCanBeMet(poll: Poll): void {
  const stakeholders = poll.stakeholders.map(({ login }): Voter => ({
    login,
    decision: 'approve',
  }));
  const { met, sum } = arithmetic(poll.rule, votersOf({ ...poll, stakeholders }));
  if (met) return;
  const ownerIsLeftOut = votersOf(poll).length < stakeholders.length;
  throw unprocessable(
    'rule_cannot_be_met',
    `The sign-off rule cannot be met. Even if every stakeholder approved: ${sum}${ownerIsLeftOut ? " The owner's own approval does not count." : ''} Add stakeholders or choose another rule.`,
  );
}

/** Those whose approval counts. A rule that requires the owner by name counts the owner. */
export function votersOf({ rule, owner, stakeholders }: Poll): Voter[] {
  const named = rule.type === 'required_approvers' && hasLogin(requiredOf(rule), owner);
  return stakeholders.filter(({ login }) => rule.owner_counts || named || !sameLogin(login, owner));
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
      let needed = 1;
      while (needed <= base && !reaches(rule, needed, base)) needed += 1;
      const share = base === 0 ? 0 : Number(((100 * approvals) / base).toFixed(1));
      const sum = `${approvals} of ${base} who do not abstain approve (${share}%); the rule needs ${shareOf(rule)}, which takes ${needed}.`;
      return { needed, met: approvals >= needed, sum };
    }
    case 'required_approvers': {
      const required = requiredOf(rule);
      const lacking = required.filter((login) => !hasLogin(approvers, login));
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
  const logins = rule.required_approvers.map((login) => login.replace(/^@/, ''));
  return logins.filter((login, index) => !hasLogin(logins.slice(0, index), login));
}

function shareOf({ percentage = DEFAULT_PERCENTAGE }: RuleOf<'percentage'>): string {
  return typeof percentage === 'string' ? percentage : `${percentage}%`;
}

/** A percentage with decimals is compared at its own precision, so 66.67 means two thirds. */
function reaches(rule: RuleOf<'percentage'>, approvals: number, base: number): boolean {
  const { percentage = DEFAULT_PERCENTAGE } = rule;
  if (typeof percentage === 'string') {
    const [numerator = 1, denominator = 1] = percentage.split('/').map(Number);
    return approvals * denominator >= numerator * base;
  }
  if (Number.isInteger(percentage)) return approvals * 100 >= percentage * base;
  const decimals = Math.min(String(percentage).split('.')[1]?.length ?? 0, 6);
  const rounded = (value: number): number => Number(value.toFixed(decimals));
  return rounded((100 * approvals) / base) >= rounded(percentage);
}

function approves({ decision, stale }: Voter): boolean {
  return isApproval(decision) && !stale;
}

function loginsOf(voters: readonly Voter[]): string[] {
  return voters.map(({ login }) => login);
}
