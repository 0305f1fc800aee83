import { personKey, samePerson } from '../people.js';
import { percentOf, readPercentage, votesNeeded } from '../quorum.js';
import { counted, listed } from '../words.js';
import type { Rule } from './requests.js';
import type { Stakeholder } from './schemas.js';

const DEFAULT_APPROVALS = 2;
const DEFAULT_PERCENTAGE = 66;

/** The name in a rule for the owners of the document's path. */
export const CODEOWNERS = 'codeowners';

export type Seat = Pick<Stakeholder, 'login' | 'named_as' | 'decision' | 'stale' | 'decided_by'>;

export interface Arithmetic {
  needed: number;
  /** How many of the supporters count. */
  given: number;
  /** How many more it takes. */
  lacking: number;
  sum: string;
}

type RuleOf<Type> = Extract<Rule, { type: Type }>;

interface Group {
  from: string[];
  count: number;
}

export function bareHandles(names: readonly string[]): string[] {
  const seen = new Set<string>();
  return names
    .map((name) => name.replace(/^@/, ''))
    .filter((name) => !seen.has(keyOf(name)) && seen.add(keyOf(name)));
}

export function isLogin(handle: string): boolean {
  return !/[/(]/.test(handle) && !samePerson(handle, CODEOWNERS);
}

/** The logins and teams that a rule names. */
export function namedBy(rule: Rule): string[] {
  return bareHandles(groupsOf(rule).flatMap(({ from }) => from));
}

/** Whether some of its approvals may come from people whom it does not name. */
export function hasOpenSeats(rule: Rule): boolean {
  return rule.type === 'required_approvers' ? !!rule.minimum_optional : rule.type !== 'groups';
}

/** A test of whether one of these logins and teams stands for a seat. */
export function answeringTo(handles: readonly string[]): (seat: Seat) => boolean {
  const keys = new Set(handles.map(keyOf));
  return ({ login, named_as = [login] }) => named_as.some((name) => keys.has(keyOf(name)));
}

/** How far `supporters`, who are some of `voters`, meet the rule. */
export function arithmetic(rule: Rule, voters: Seat[], supporters: Seat[]): Arithmetic {
  const given = supporters.length;
  const ofAll = (needed: number, sum: string): Arithmetic => ({
    ...{ needed, given, sum },
    lacking: Math.max(0, needed - given),
  });
  if (rule.type === 'count') {
    const needed = minimumOf(rule, voters.length);
    return ofAll(needed, `${given} of ${voters.length} approve; the rule needs ${needed}.`);
  }
  if (rule.type === 'percentage') {
    const base = voters.filter(({ decision }) => decision !== 'abstain').length;
    const wanted = readPercentage(rule.percentage ?? DEFAULT_PERCENTAGE);
    // Abstentions alone approve nothing.
    const needed = Math.max(1, votesNeeded(base, wanted));
    const share = percentOf(given, base, 1);
    return ofAll(
      needed,
      `${given} of ${base} who do not abstain approve (${share}%); the rule needs ${shareOf(rule)}, which takes ${needed}.`,
    );
  }
  const groups = groupsOf(rule);
  const filled = fill(groups, supporters);
  const [places, taken] = [total(groups.map(({ count }) => count)), total(filled)];
  if (rule.type === 'groups') {
    const each = groups.map(
      ({ from, count }, at) => `${filled[at]} of ${count} from ${either(from)}`,
    );
    const sum = `Approvals: ${each.join('; ')}.`;
    return { needed: places, given: taken, lacking: places - taken, sum };
  }
  const minimum = rule.minimum_optional ?? 0;
  const absent = groups.flatMap(({ from }, at) => (filled[at] ? [] : from));
  const required =
    absent.length > 0
      ? `The rule still needs the approval of ${listed(absent)}.`
      : 'Every required approver approves.';
  const others = ` ${absent.length > 0 ? 'It' : 'The rule'} also needs ${counted(minimum, 'other approval')}, and has ${given - taken}.`;
  return {
    needed: places + minimum,
    given,
    lacking: absent.length + Math.max(0, minimum - (given - taken)),
    sum: minimum > 0 ? required + others : required,
  };
}

/** The rule with its defaults filled in, so that later changes of roster or release leave it be. */
export function withDefaults(rule: Rule, voters: number): Rule {
  const owner_counts = rule.owner_counts ?? false;
  switch (rule.type) {
    case 'count':
      return { ...rule, owner_counts, minimum_approvals: minimumOf(rule, voters) };
    case 'percentage':
      return { ...rule, owner_counts, percentage: rule.percentage ?? DEFAULT_PERCENTAGE };
    case 'required_approvers': {
      const { minimum_optional = 0 } = rule;
      return { ...rule, owner_counts, required_approvers: namedBy(rule), minimum_optional };
    }
    case 'groups':
      return { ...rule, owner_counts, groups: groupsOf(rule) };
  }
}

export function describeRule(rule: Rule): string {
  switch (rule.type) {
    case 'count':
      return counted(rule.minimum_approvals ?? DEFAULT_APPROVALS, 'approval');
    case 'percentage':
      return `approval by ${shareOf(rule)} of those who do not abstain`;
    case 'required_approvers': {
      const others = rule.minimum_optional ? ` and ${counted(rule.minimum_optional, 'other')}` : '';
      return `approval by ${listed(namedBy(rule))}${others}`;
    }
    case 'groups':
      return groupsOf(rule)
        .map(({ from, count }) => `${counted(count, 'approval')} from ${either(from)}`)
        .join(' and ');
  }
}

export function isSameRule(a: Rule, b: Rule): boolean {
  // The wording alone would leave out the end of a long list of names.
  const [first, second] = [a, b].map((rule) =>
    JSON.stringify([describeRule(rule), groupsOf(rule)]),
  );
  return first === second;
}

export function withHandles(rule: Rule, replace: (handle: string) => string): Rule {
  if (rule.type === 'required_approvers')
    return { ...rule, required_approvers: rule.required_approvers.map(replace) };
  if (rule.type !== 'groups') return rule;
  return {
    ...rule,
    groups: rule.groups.map((group) => ({ ...group, from: group.from.map(replace) })),
  };
}

function groupsOf(rule: Rule): Group[] {
  if (rule.type === 'groups')
    return rule.groups.map(({ from, count = 1 }) => ({ from: bareHandles(from), count }));
  if (rule.type !== 'required_approvers') return [];
  return bareHandles(rule.required_approvers).map((handle) => ({ from: [handle], count: 1 }));
}

/**
 * How many places of each group the supporters fill. Someone who is in two groups counts in one,
 * and moves to the other if that makes room for one more.
 */
function fill(groups: Group[], supporters: Seat[]): number[] {
  const candidates = groups.map(({ from }) => supporters.filter(answeringTo(from)));
  const placed = new Map<Seat, number>();
  const seatOneMore = (group: number, tried: Set<number>): boolean => {
    tried.add(group);
    const found =
      candidates[group]?.find((one) => !placed.has(one)) ??
      candidates[group]?.find((one) => {
        const other = placed.get(one) ?? group;
        return !tried.has(other) && seatOneMore(other, tried);
      });
    if (found) placed.set(found, group);
    return found !== undefined;
  };
  return groups.map(({ count }, group) => {
    let filled = 0;
    while (filled < count && seatOneMore(group, new Set())) filled += 1;
    return filled;
  });
}

function minimumOf(rule: RuleOf<'count'>, voters: number): number {
  return rule.minimum_approvals ?? Math.max(1, Math.min(DEFAULT_APPROVALS, voters));
}

function shareOf({ percentage = DEFAULT_PERCENTAGE }: RuleOf<'percentage'>): string {
  return typeof percentage === 'string' ? percentage : `${percentage}%`;
}

function keyOf(login: string): string {
  return personKey({ login });
}

function either(handles: string[]): string {
  return handles.length > 2 ? `among ${listed(handles)}` : handles.join(' or ');
}

function total(counts: number[]): number {
  return counts.reduce((sum, count) => sum + count, 0);
}
