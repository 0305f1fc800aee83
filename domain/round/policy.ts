import { forbidden, type PlenumError } from '../errors.js';
import { distinctPeople, includesPerson, type Person, personKey, samePerson } from '../people.js';
import type { Rule } from './requests.js';
import { bareHandles, hasOpenSeats, isLogin, isSameRule, namedBy } from './rule.js';
import type { FurtherPolicy, Policy } from './schemas.js';
import type { Terms } from './state.js';
import { describeTerms, freezeRule, type Standings, tally } from './tally.js';

export function policyBinding({ kind }: Policy, what: string): PlenumError {
  return forbidden('policy_binding', `The policy for ${kind} documents is binding. ${what}`, {
    kind,
  });
}

/** What a kind of document asks of its rounds. */
export interface KindRules {
  name: string;
  /** The kind's own keys, which bind. */
  binding: { signoff?: Rule; owner_counts?: boolean; final_comment_period?: string };
  /** With the defaults from `rounds` in place. */
  rounds: { signoff: Rule; stakeholders: string[] };
}

/** The terms that a round of this kind starts from. */
export function termsOf({ name: kind, binding, rounds }: KindRules): Terms {
  const { signoff, owner_counts } = binding;
  const rule = { ...rounds.signoff, ...(owner_counts !== undefined && { owner_counts }) };
  if (Object.values(binding).every((value) => value === undefined))
    return { rule, ruleSource: 'configuration' };
  if (!signoff)
    return { rule, ruleSource: 'configuration', policy: { kind, stakeholders: [], owner_counts } };
  const stakeholders = hasOpenSeats(rule) ? bareHandles(rounds.stakeholders) : namedBy(rule);
  return { rule, ruleSource: 'policy', policy: { kind, stakeholders, owner_counts } };
}

/** Every login and team that the terms name. */
export function handlesIn({ rule, addedRule, policy, furtherPolicies }: Terms): string[] {
  const named = [rule, addedRule].flatMap((each) => (each ? namedBy(each) : []));
  return bareHandles([...named, ...(policy?.stakeholders ?? []), ...handlesOf(furtherPolicies)]);
}

/** Those to look up. A team may have changed, but a person stays the account that was found. */
export function handlesToExpand(terms: Terms): string[] {
  const enrolled = enrolledHandles(terms);
  return handlesIn(terms).filter(
    (handle) =>
      !isLogin(handle) || (includesPerson(enrolled, handle) && !peopleNamed(terms, handle)?.length),
  );
}

/** Those whom the terms put on the roster by themselves. */
export function enrolledPeople(terms: Terms): Person[] {
  return distinctPeople(enrolledHandles(terms).flatMap((one) => peopleNamed(terms, one) ?? []));
}

/** Those whom only a change of the configuration could take off the roster. */
export function boundPeople(terms: Terms): Person[] {
  return terms.ruleSource === 'policy' ? enrolledPeople({ ...terms, addedRule: undefined }) : [];
}

/** The names in the terms that stand for each person; undefined if the terms name nobody. */
export function namesIn(terms: Terms): (person: Person) => string[] | undefined {
  const handles = handlesIn(terms);
  if (handles.length === 0) return () => undefined;
  // A roster and a rule of 200 each are compared on every change, so this looks people up by key.
  const keysOf = ({ id, login, aliases = [] }: Person): (string | number | undefined)[] => [
    id,
    ...[login, ...aliases].map((name) => personKey({ login: name })),
  ];
  const byKey = new Map<unknown, { handle: string; named: Person }[]>();
  for (const handle of handles) {
    for (const named of peopleNamed(terms, handle) ?? [{ login: handle }]) {
      for (const key of keysOf(named).filter(Boolean))
        byKey.set(key, [...(byKey.get(key) ?? []), { handle, named }]);
    }
  }
  return (person) => {
    const found = keysOf(person).flatMap((key) => byKey.get(key) ?? []);
    return [
      ...new Set(
        found.filter(({ named }) => samePerson(named, person)).map(({ handle }) => handle),
      ),
    ];
  };
}

/** The standings before anyone has decided. */
export function blankStandings(terms: Terms, owner: Person, roster: readonly Person[]): Standings {
  const namesOf = namesIn(terms);
  return {
    ...{ rule: terms.rule, added_rule: terms.addedRule, policy: terms.policy, owner: owner.login },
    further_policies: terms.furtherPolicies,
    stakeholders: roster.map((person) => ({ login: person.login, named_as: namesOf(person) })),
  };
}

/** A request's rule replaces a default, and stands beside a binding one. */
export function withRequestedRule(
  terms: Terms,
  asked: Rule,
  { owner, roster }: { owner: Person; roster: readonly Person[] },
): Terms {
  const { rule, ruleSource, policy, named } = terms;
  const isBinding = ruleSource === 'policy';
  const ownerMayCount = isBinding ? (rule.owner_counts ?? false) : policy?.owner_counts;
  const requiresOwner =
    asked.type === 'required_approvers' && includesPerson(namedBy(asked), owner);
  if (policy && ownerMayCount === false && (asked.owner_counts || (requiresOwner && !isBinding)))
    throw policyBinding(policy, "The owner's own approval cannot count.");
  const own = ownerMayCount ? { owner_counts: true, ...asked } : asked;
  if (!policy || !isBinding) return { rule: own, ruleSource: 'request', policy, named };

  if (asksForLess(own, blankStandings(terms, owner, roster))) {
    throw policyBinding(
      policy,
      `It takes ${describeTerms({ rule, policy })}. A request's rule may ask for more than that, and never for less or for other people.`,
    );
  }
  const addsNothing = isSameRule(own, rule) && own.owner_counts !== false;
  return { ...terms, addedRule: addsNothing ? undefined : own };
}

/** The policy must be met in any case. This only refuses a rule that would seem to replace it. */
function asksForLess(asked: Rule, binding: Standings): boolean {
  const needed = (rule: Rule): number => tally({ ...binding, rule, added_rule: undefined }).needed;
  const more = needed(asked) - needed(binding.rule);
  const [own, theirs] = [namedBy(binding.rule), namedBy(asked)];
  const leavesOneOut = own.some((handle) => !includesPerson(theirs, handle));
  if (more > 0) return asked.type === binding.rule.type && leavesOneOut;
  return more < 0 || leavesOneOut || (own.length > 0 && theirs.length > own.length);
}

/** A plain rule's required approvers must be on the roster already, as its owner chose that. */
function enrolledHandles({
  rule,
  ruleSource,
  addedRule,
  policy,
  furtherPolicies,
}: Terms): string[] {
  return bareHandles([
    ...(ruleSource === 'policy' || rule.type === 'groups' ? namedBy(rule) : []),
    ...(policy?.stakeholders ?? []),
    ...handlesOf(furtherPolicies),
    ...(addedRule?.type === 'groups' ? namedBy(addedRule) : []),
  ]);
}

/** With its defaults filled in for this roster, so that a rule reads as it is counted. */
export function withFrozenRules(
  terms: Terms,
  owner: Person,
  roster: readonly Person[],
): Pick<Terms, 'rule' | 'furtherPolicies'> {
  const standings = blankStandings(terms, owner, roster);
  return {
    rule: freezeRule(standings),
    furtherPolicies: terms.furtherPolicies?.map((further) => ({
      ...further,
      rule: freezeRule({ ...standings, ...further }),
    })),
  };
}

export function handlesOf(policies: FurtherPolicy[] = []): string[] {
  return bareHandles(
    policies.flatMap(({ rule, policy }) => [...namedBy(rule), ...policy.stakeholders]),
  );
}

function peopleNamed({ named = {} }: Terms, handle: string): Person[] | undefined {
  return Object.hasOwn(named, handle) ? named[handle] : undefined;
}
