import type { Statement } from '../prd/read-prd.js';
import type { Feature } from '../process.js';
import type { Cast } from './cast.js';
import { caseOf, conditionalOf, isRequirement, triggerOf } from './clauses.js';
import type { Assignment, FeatureMap } from './features.js';
import { isScheduled } from './timing.js';
import { Matcher, sameWords, uniqueBy } from './words.js';
import { deriveWorkflow, type Material } from './workflow.js';

export interface Distribution {
  materials: Material[];
  /** Statements that belong to no workflow. */
  unplaced: Statement[];
}

/** Two words that only one workflow uses, so that a chance word moves nothing. */
const CLEAR_MATCH = 2;

function materialOf({ unit, features, guessed }: Assignment): Material {
  const note = `Only its name links this to ${features.at(-1)}. A tag in the PRD would confirm it.`;
  return {
    name: unit.name || (unit.id ?? features.join(', ')),
    features,
    isFlow: unit.kind === 'flow',
    own: unit.statements,
    related: [],
    notes: guessed ? [note] : [],
  };
}

function matcherOf(materials: Material[]): Matcher<Material> {
  return new Matcher(materials, ({ name, own }) =>
    [name, ...own.map(({ text }) => text)].join(' '),
  );
}

function canJoinWorkflow({ text, role, id }: Statement): boolean {
  if (isScheduled(text) || role === 'states') return false;
  if (role === 'exceptions')
    return (conditionalOf(text) ?? triggerOf(text) ?? caseOf(text)) !== undefined;
  if (role === 'quality' || role === 'constraints') return conditionalOf(text) !== undefined;
  return (
    role !== undefined || id !== undefined || (isRequirement(text) && triggerOf(text) !== undefined)
  );
}

/** What the PRD says of one feature outside its flows and stories, without echoes of its name. */
function pooledFor(feature: Feature, statements: Statement[]): Statement[] {
  const telling = statements.filter(
    ({ text }) => !sameWords(text, feature.name) || isRequirement(text),
  );
  return uniqueBy(telling, ({ text, scenario }) => `${scenario}: ${text}`);
}

/** Deals the PRD's statements out to workflows: one for each flow and story, else for each feature. */
export function distribute({ features, assignments, loose }: FeatureMap, cast: Cast): Distribution {
  const pools = new Map(features.map(({ id }) => [id, [] as Statement[]]));
  const pool = (ids: string[], statement: Statement): void => {
    for (const id of ids) pools.get(id)?.push(statement);
  };
  const withFlow = new Set(
    assignments.filter(({ unit }) => unit.kind === 'flow').flatMap(({ features }) => features),
  );
  const materials: Material[] = [];
  for (const assignment of assignments) {
    const { kind, statements } = assignment.unit;
    const standsAlone =
      kind === 'flow' || (kind === 'story' && !assignment.features.every((id) => withFlow.has(id)));
    const material = materialOf(assignment);
    if (standsAlone && deriveWorkflow(material, cast)) materials.push(material);
    else for (const statement of statements) pool(assignment.features, statement);
  }

  const undescribed = new Set<Material>();
  const untagged = loose.filter(({ tags }) => !tags.some((tag) => pools.has(tag)));
  for (const statement of loose) pool(statement.tags, statement);
  for (const feature of features) {
    const own = pooledFor(feature, pools.get(feature.id) ?? []);
    const existing = materials.filter((material) => material.features.includes(feature.id));
    const [first] = existing;
    const matcher = matcherOf(existing);
    if (!first) {
      const material = {
        name: feature.name,
        features: [feature.id],
        isFlow: false,
        own,
        related: [],
        notes: [],
      };
      materials.push(material);
      if (own.length === 0) undescribed.add(material);
    } else
      for (const statement of own)
        (matcher.best(statement.text, 0) ?? first).related.push(statement);
  }

  const matcher = matcherOf(materials);
  const unplaced: Statement[] = [];
  for (const statement of untagged) {
    const best = materials.length === 1 ? materials[0] : matcher.best(statement.text, CLEAR_MATCH);
    if (!best || !canJoinWorkflow(statement)) unplaced.push(statement);
    else if (undescribed.has(best)) best.own.push(statement);
    else best.related.push(statement);
  }
  const order = features.map(({ id }) => id);
  const rank = ({ features: [id = ''] }: Material): number => order.indexOf(id);
  return { materials: materials.sort((a, b) => rank(a) - rank(b)), unplaced };
}
