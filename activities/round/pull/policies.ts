import { codeownersOf } from '../../../adapters/store/codeowners.js';
import { refusalOf } from '../../../domain/errors.js';
import { includesPerson } from '../../../domain/people.js';
import type { PullRequest } from '../../../domain/pull-request.js';
import type { PullPolicies } from '../../../domain/round/events.js';
import { enrolledPeople, handlesOf } from '../../../domain/round/policy.js';
import { longerPeriod, ownersHandle, withOwners } from '../../../domain/round/pull-policy.js';
import { CODEOWNERS, isLogin } from '../../../domain/round/rule.js';
import { assertRosterSize } from '../../../domain/round/rules/roster.js';
import type { FurtherPolicy } from '../../../domain/round/schemas.js';
import type { RoundSettings, Terms } from '../../../domain/round/state.js';
import type { RoundContext } from '../context.js';
import { ownersRoster, rosterFor } from '../people.js';
import { commitsOf } from './changes.js';
import { conventionOf, firstOf, type Proposed } from './documents.js';

/** Nothing of this comes from the pull request but the paths of its documents. */
export async function policiesFor(
  context: RoundContext,
  settings: RoundSettings,
  { pull }: { pull: PullRequest },
  proposed: Proposed,
  known: Terms['named'] = {},
): Promise<PullPolicies> {
  const { store } = context;
  // Once it is merged, the branch has the pull request's own CODEOWNERS.
  const source = pull.merge
    ? { ...commitsOf(context).at(pull.merge.from), codeowners: store.codeowners }
    : store;
  const policies = new Map<string, FurtherPolicy>();
  const named: Terms['named'] = {};
  const warnings = new Set<string>();
  const take = (handle: string, found: Awaited<ReturnType<typeof rosterFor>>): void => {
    named[handle] = found.people;
    found.warnings.forEach((warning) => warnings.add(warning));
  };

  for (const { kind, entry } of proposed.documents) {
    let policy = kind.defaults.pullPolicy;
    if (includesPerson(handlesOf([policy]), CODEOWNERS)) {
      const owners = await codeownersOf(source, entry.path);
      const handle = ownersHandle(owners.owners);
      policy = withOwners(policy, handle);
      if (!named[handle]) take(handle, await ownersRoster(context, settings, entry.path, owners));
    }
    policies.set(JSON.stringify(policy), policy);
  }
  for (const handle of handlesOf([...policies.values()])) {
    if (Object.hasOwn(named, handle)) continue;
    // A team may have changed, but a person stays the account that was found.
    const kept = isLogin(handle) && Object.hasOwn(known, handle) ? known[handle] : undefined;
    if (kept?.length) named[handle] = kept;
    else take(handle, await rosterFor(context, settings, [handle]));
  }

  const [main = firstOf(proposed, pull.number).kind.defaults.pullPolicy, ...further] =
    policies.values();
  const furtherPolicies = further.length > 0 ? further : undefined;
  const terms: Terms = { ...main, ruleSource: 'policy', furtherPolicies, named };
  const kinds = proposed.documents.map(({ kind }) => kind);
  const tooMany = refusalOf(() => assertRosterSize(enrolledPeople(terms).length));
  return {
    terms: tooMany ? { ...terms, named: {} } : terms,
    finalPeriod: kinds
      .map(({ defaults }) => defaults.settings.finalPeriod)
      .reduce(longerPeriod, settings.finalPeriod),
    conventions: Object.fromEntries(kinds.map((kind) => [kind.name, conventionOf(settings, kind)])),
    warnings: [...warnings],
    problem: tooMany?.message,
  };
}
