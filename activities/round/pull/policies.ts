import { codeownersOf } from '../../../adapters/store/codeowners.js';
import { refusalOf } from '../../../domain/errors.js';
import { distinctPeople, includesPerson } from '../../../domain/people.js';
import type { PullRequest } from '../../../domain/pull-request.js';
import type { AnswerTo, KnownPolicies, PullPolicies } from '../../../domain/round/events.js';
import { enrolledPeople, handlesOf } from '../../../domain/round/policy.js';
import { longerPeriod, ownersHandle, withOwners } from '../../../domain/round/pull-policy.js';
import { CODEOWNERS, isLogin } from '../../../domain/round/rule.js';
import { assertRosterSize } from '../../../domain/round/rules/roster.js';
import type { FurtherPolicy } from '../../../domain/round/schemas.js';
import type { RoundSettings, Terms } from '../../../domain/round/state.js';
import type { RoundContext } from '../context.js';
import { stakeholdersIn } from '../opening.js';
import { ownersRoster, rosterFor } from '../people.js';
import { commitsOf } from './changes.js';
import { conventionOf, firstOf, type Proposed } from './documents.js';
import { blocksElsewhere } from './earlier-blocks.js';

/** The documents' own lists of reviewers can bring people, but can never fill the roster. */
const MAX_LISTED = 30;
const OWNERS_UNKNOWN =
  'It changed CODEOWNERS, and was merged before Plenum had read its documents, so their owners until then are not known.';

const HIDDEN_TEAM = "A team is also not found if Plenum's account may not see its members.";

type Known = Partial<KnownPolicies>;

/** Whose approval counts comes from the paths of the documents, and from nothing else in them. */
export async function policiesFor(
  context: RoundContext,
  settings: RoundSettings,
  pull: PullRequest,
  proposed: Proposed,
  known: Known = {},
): Promise<PullPolicies> {
  const [{ terms, warnings }, blocks] = await Promise.all([
    termsFor(context, settings, pull, proposed, known),
    blocksElsewhere(context, pull, proposed),
  ]);
  const kinds = proposed.documents.map(({ kind }) => kind);
  const wanted = [
    ...kinds.flatMap(({ defaults }) => defaults.stakeholders),
    ...blocks.map(({ login }) => login),
    ...(await listedIn(context, proposed)),
  ];
  const { invited = [] } = known;
  const fresh = [...new Set(wanted)].filter((handle) => !invited.includes(handle));
  const unnamed = fresh.filter((handle) => !Object.hasOwn(terms.named ?? {}, handle));
  const asked = await rosterFor(context, settings, unnamed);
  const everyone = distinctPeople([...enrolledPeople(terms), ...asked.people]);
  const problem = refusalOf(() => assertRosterSize(everyone.length))?.message;
  const periods = kinds.map(({ defaults }) => defaults.settings.finalPeriod);
  return {
    ...(problem
      ? { terms: { ...terms, named: {} }, invited, reviewers: [], problem }
      : { terms, invited: [...invited, ...fresh], reviewers: asked.people }),
    blocks,
    finalPeriod: periods.reduce(longerPeriod, settings.finalPeriod),
    conventions: Object.fromEntries(kinds.map((kind) => [kind.name, conventionOf(settings, kind)])),
    warnings,
    notes: asked.warnings,
  };
}

async function termsFor(
  context: RoundContext,
  settings: RoundSettings,
  pull: PullRequest,
  proposed: Proposed,
  { named: known = {} }: Known,
): Promise<{ terms: Terms; warnings: string[] }> {
  const policies = new Map<string, FurtherPolicy>();
  const found = new Map<string, AnswerTo['roster']>();
  // After a merge, the branch has the pull request's own CODEOWNERS.
  const isUnknown =
    pull.merge && proposed.changes.files.some(({ path }) => /(^|\/)CODEOWNERS$/.test(path));
  const source = pull.merge
    ? { ...commitsOf(context).at(pull.merge.commit), codeowners: context.store.codeowners }
    : context.store;

  for (const { kind, entry } of proposed.documents) {
    let policy = kind.defaults.pullPolicy;
    if (includesPerson(handlesOf([policy]), CODEOWNERS)) {
      const owners = isUnknown ? undefined : await codeownersOf(source, entry.path);
      const handle = ownersHandle(owners?.owners ?? []);
      policy = withOwners(policy, handle);
      const roster =
        found.get(handle) ??
        (owners && (await ownersRoster(context, settings, entry.path, owners)));
      found.set(handle, roster ?? { people: [], warnings: [OWNERS_UNKNOWN] });
    }
    policies.set(JSON.stringify(policy), policy);
  }
  for (const handle of handlesOf([...policies.values()]).filter((one) => !found.has(one))) {
    // A team may have changed, but a person stays the account that was found.
    const people = isLogin(handle) && Object.hasOwn(known, handle) ? known[handle] : undefined;
    found.set(
      handle,
      people?.length ? { people, warnings: [] } : await rosterFor(context, settings, [handle]),
    );
  }

  const [main = firstOf(proposed, pull.number).kind.defaults.pullPolicy, ...further] =
    policies.values();
  const named = Object.fromEntries([...found].map(([handle, { people }]) => [handle, people]));
  const furtherPolicies = further.length > 0 ? further : undefined;
  const warnings = [...new Set([...found.values()].flatMap((roster) => roster.warnings))];
  const lacksTeam = [...found].some(
    ([handle, { people }]) => handle.includes('/') && people.length === 0,
  );
  return {
    terms: { ...main, ruleSource: 'policy', furtherPolicies, named },
    warnings: lacksTeam ? [...warnings, HIDDEN_TEAM] : warnings,
  };
}

async function listedIn(context: RoundContext, { documents }: Proposed): Promise<string[]> {
  const infos = documents.flatMap(({ info }) => info ?? []);
  const hasTeams = infos.some(({ teams }) => teams.length > 0);
  const access = hasTeams ? await context.requireForge().check() : undefined;
  return [...new Set(infos.flatMap((info) => stakeholdersIn(info, access) ?? []))].slice(
    0,
    MAX_LISTED,
  );
}
