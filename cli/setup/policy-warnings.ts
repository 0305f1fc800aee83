import type { Forge } from '../../adapters/forge/forge.js';
import { codeownersOf } from '../../adapters/store/codeowners.js';
import { Documents } from '../../adapters/store/documents.js';
import type { Store } from '../../adapters/store/store.js';
import { type ConfiguredKind, kindsOf } from '../../config/kinds.js';
import { participantNames } from '../../config/participants.js';
import type { Config } from '../../config/schema.js';
import { placeOf } from '../../domain/document/kinds.js';
import { agentKey, includesPerson, personFinder } from '../../domain/people.js';
import { handlesIn, handlesOf, termsOf } from '../../domain/round/policy.js';
import { pullPolicyOf } from '../../domain/round/pull-policy.js';
import {
  arithmetic,
  bareHandles,
  CODEOWNERS,
  describeRule,
  isLogin,
  namedBy,
} from '../../domain/round/rule.js';
import { listed } from '../../domain/words.js';

/** Where the configured rules count anyone's approval, cannot be met, or name someone unknown. */
export async function policyWarnings(
  config: Config,
  store: Store,
  forge?: Forge,
): Promise<string[]> {
  const kinds = kindsOf(config);
  const warnings = kinds
    .filter(countsAnyone)
    .map(
      ({ name }) =>
        `kinds.${name}.signoff does not say whose approvals count, so those of anyone whom the owner puts on the roster do. Name them in kinds.${name}.stakeholders.`,
    );

  warnings.push(...kinds.flatMap(tooFewPeople), ...unknownAgents(config, kinds));

  for (const kind of kinds.filter(({ onPullRequests }) => onPullRequests)) {
    const path = await withoutApprovers(kind, store, await new Documents(store, kinds).paths(kind));
    if (path === undefined) continue;
    warnings.push(
      `kinds.${kind.name} has pull_requests, but nobody could approve one that changes ${path}. Name people in kinds.${kind.name}.stakeholders or its signoff, or give that path an owner in CODEOWNERS.`,
    );
  }

  const owned = kinds.filter((kind) => includesPerson(handlesIn(termsOf(kind)), CODEOWNERS));
  if (owned.length > 0 && !(await codeownersOf(store, config.docs_dir)).file) {
    warnings.push(
      `The rule for ${listed(owned.map(({ name }) => name))} names codeowners, but there is no CODEOWNERS file. Add one at the root, in ${config.gitea ? '.gitea' : '.github'} or in docs.`,
    );
  }

  const handles = kinds.flatMap((kind) => [
    ...handlesIn(termsOf(kind)),
    ...kind.rounds.stakeholders,
  ]);
  for (const { away = [] } of Object.values(config.people))
    handles.push(...away.flatMap(({ delegate }) => delegate ?? []));
  for (const kind of kinds.filter((each) => termsOf(each).policy || each.onPullRequests)) {
    const paths = await new Documents(store, kinds).paths(kind);
    if (paths.length === 0 && termsOf(kind).policy)
      warnings.push(`kinds.${kind.name} has a policy, but its paths match no document yet.`);
    const isOwned =
      owned.includes(kind) ||
      (kind.onPullRequests && includesPerson(handlesOf([pullPolicyOf(kind)]), CODEOWNERS));
    for (const path of isOwned ? onePerFolder(paths) : [])
      handles.push(...(await codeownersOf(store, path)).owners.filter((one) => !one.includes('@')));
  }
  const find = personFinder(config.people);
  const named = bareHandles(handles.map((handle) => find(handle).login)).filter(
    (handle) => !includesPerson([CODEOWNERS], handle),
  );
  const unknown = forge
    ? (await forge.resolveRoster(named)).unknown
    : named.filter((one) => one.includes('/'));
  if (unknown.length === 0) return warnings;
  return warnings.concat(
    forge
      ? `These are not found on ${forge.name}, so they stand for nobody: ${listed(unknown)}. Correct them, or let the token see the teams.`
      : `A team needs a forge, so these stand for nobody: ${listed(unknown)}. Configure github or gitea, or name their members.`,
  );
}

/** A team or the code owners may be any number, so only a list of logins is counted. */
function tooFewPeople(kind: ConfiguredKind): string[] {
  const { rule, policy } = kind.onPullRequests ? pullPolicyOf(kind) : termsOf(kind);
  if (!policy?.stakeholders.length) return [];
  const handles = bareHandles([...policy.stakeholders, ...namedBy(rule)]);
  const seats = handles.map((login) => ({ login, stale: false }));
  const { lacking, sum } = arithmetic(rule, seats, seats);
  if (!handles.every(isLogin) || lacking === 0) return [];
  return [
    `The rule for ${kind.name} (${describeRule(rule)}) cannot be met, even with the approval of all who may give one (${listed(handles)}). ${sum} Name more people, or ask for fewer approvals.`,
  ];
}

function unknownAgents(config: Config, kinds: ConfiguredKind[]): string[] {
  const known = participantNames(config);
  const named = new Set(kinds.flatMap(({ rounds }) => rounds.agents));
  return [...named]
    .filter((name) => !known.includes(agentKey(name)))
    .map(
      (name) =>
        `There is no agent "${name}", so no round that asks for it can open. Choose from ${known.join(', ')}, or add it under participants.`,
    );
}

/** A path, real or likely, for which a pull request's rule would name nobody. */
async function withoutApprovers(
  kind: ConfiguredKind,
  store: Store,
  documents: string[],
): Promise<string | undefined> {
  const people = pullPolicyOf(kind).policy.stakeholders;
  if (people.some((handle) => !includesPerson([CODEOWNERS], handle))) return undefined;
  const likely = kind.paths
    .slice(0, 1)
    .map((glob) => glob.replaceAll('**/', '').replace(/\*+/g, 'new'));
  for (const path of documents.length > 0 ? onePerFolder(documents) : likely) {
    if ((await codeownersOf(store, path)).owners.length === 0) return path;
  }
  return undefined;
}

function onePerFolder(paths: string[]): string[] {
  return [...new Map(paths.map((path) => [placeOf(path), path])).values()];
}

/** On a pull request, the code owners stand in for people whom a rule does not name. */
function countsAnyone(kind: ConfiguredKind): boolean {
  if (kind.onPullRequests) return false;
  const { ruleSource, policy } = termsOf(kind);
  return ruleSource === 'policy' && policy?.stakeholders.length === 0;
}
