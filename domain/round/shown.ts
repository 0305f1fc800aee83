// What the command line and the dashboard both say of a round.
import { kindNoun } from '../document/kind-noun.js';
import type { Item, Round, Verdict } from './schemas.js';
import { describeTerms, freezeRule } from './tally.js';
import { sourceOfRule } from './templates/text.js';

/** A pull request has its verdict while its round is open, and no deadline runs then. */
export function isSettled(verdict: Verdict | undefined): boolean {
  return verdict?.state === 'approved' || verdict?.state === 'rejected';
}

/** The rule with its source, and then a pull request's further policies. An added rule is not among them. */
export function rulesInWords(round: Round): [label: string, words: string][] {
  const { rule, policy, further_policies = [] } = round;
  return [{ rule, policy }, ...further_policies].map((terms) => [
    terms.policy && further_policies.length > 0
      ? `Rule for ${kindNoun(terms.policy.kind)}`
      : 'Rule',
    describeTerms({ ...terms, rule: freezeRule({ ...round, ...terms }) }) + sourceOfRule(round),
  ]);
}

/** Such as "merged by ann as 3f2a9c1". A record knows only what was so when its round closed. */
export function pullInWords({ pull_request: pull, outcome }: Round): string | undefined {
  if (!pull) return undefined;
  const { state, head, merged_by, merge_commit } = pull;
  if (state !== 'merged')
    return `${state} at ${shortCommit(head)}${outcome ? ' when the round ended' : ''}`;
  const how = [
    merged_by && `by ${merged_by}`,
    merge_commit && `as ${shortCommit(merge_commit)}`,
    outcome === 'bypassed' && 'without approval',
  ];
  return ['merged', ...how].filter(Boolean).join(' ');
}

export function placeInWords({ path, line, commit }: NonNullable<Item['place']>): string {
  return `${path}${line === undefined ? '' : `:${line}`} in ${shortCommit(commit)}`;
}

function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}
