import { durationMs } from '../duration.js';
import { sha256 } from '../hash.js';
import { samePerson } from '../people.js';
import type { KindRules } from './policy.js';
import { bareHandles, CODEOWNERS, hasOpenSeats, namedBy, withHandles } from './rule.js';
import type { FurtherPolicy } from './schemas.js';
import type { RoundSettings } from './state.js';

type FinalPeriod = RoundSettings['finalPeriod'];

const MAX_OWNERS_LENGTH = 80;

/**
 * On a pull request a kind's rule always binds, and always names its people. Its author writes the
 * document's list of reviewers and can give the owner's commands, so neither may weaken it.
 */
export function pullPolicyOf({ name: kind, binding, rounds }: KindRules): FurtherPolicy {
  const { owner_counts } = binding;
  const rule = { ...rounds.signoff, ...(owner_counts !== undefined && { owner_counts }) };
  const people = rounds.stakeholders.length > 0 ? bareHandles(rounds.stakeholders) : [CODEOWNERS];
  const stakeholders = hasOpenSeats(rule) ? people : namedBy(rule);
  return { rule, policy: { kind, stakeholders, owner_counts } };
}

/** The documents of one pull request can have different code owners, so each set has a name. */
export function ownersHandle(owners: readonly string[]): string {
  if (owners.length === 0) return CODEOWNERS;
  const all = owners.toSorted().join(', ');
  const isLong = all.length > MAX_OWNERS_LENGTH;
  return `${CODEOWNERS} (${isLong ? `${all.slice(0, 60)}… ${sha256(all).slice(0, 16)}` : all})`;
}

export function withOwners({ rule, policy }: FurtherPolicy, handle: string): FurtherPolicy {
  const replace = (name: string): string => (samePerson(name, CODEOWNERS) ? handle : name);
  return {
    rule: withHandles(rule, replace),
    policy: { ...policy, stakeholders: policy.stakeholders.map(replace) },
  };
}

/** The first, unless the second is longer. */
export function longerPeriod(first: FinalPeriod, second: FinalPeriod): FinalPeriod {
  const length = (period: FinalPeriod): number => durationMs(period?.duration ?? '') ?? -1;
  return length(second) > length(first) ? second : first;
}
