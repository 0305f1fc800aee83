import { storyOf } from '../prd/labels.js';
import { clip } from '../prd/lines.js';
import type { Prd, Statement, Unit } from '../prd/read-prd.js';
import { tidy } from '../prd/sentences.js';
import type { Feature } from '../process.js';
import { isRequirement, mentionsFailure, scenarioOf } from './clauses.js';
import { keywordsOf, likeness, Matcher } from './words.js';

/** A unit of the PRD, and the features that it describes. */
export interface Assignment {
  unit: Unit;
  features: string[];
  /** No tag or id says so: the names are alike. */
  guessed: boolean;
}

export interface FeatureMap {
  features: Feature[];
  assignments: Assignment[];
  /** Statements that stand in no assigned unit. */
  loose: Statement[];
}

const MAX_NAME_LENGTH = 120;

function describesBehaviour({ statements }: Unit): boolean {
  const isListed = statements.some(
    ({ role }) => role === 'requirements' || role === 'criteria' || role === 'steps',
  );
  const telling = statements.filter(({ text }) => isRequirement(text) || storyOf(text));
  const isWorded = telling.length > 1 && telling.length * 2 >= statements.length;
  return isListed || isWorded || statements.some(({ text }) => scenarioOf(text));
}

/** FR-PAY-2 and FR-4.2 are in the groups FR-PAY and FR-4. FR-2 is in none. */
function groupOf({ id = '' }: Statement): string | undefined {
  return /^([A-Z]+[-_][A-Z]+)[-_]\d+$|^(.+\d)\.\d+$/.exec(id)?.slice(1).find(Boolean);
}

function isPlainRequirement({ role, tags, id }: Statement): boolean {
  if (tags.length > 0) return false;
  return role === undefined
    ? id !== undefined
    : ['requirements', 'criteria', 'flows', 'steps'].includes(role);
}

function isLoneScenario({ name, statements }: Unit): boolean {
  return statements[0]?.scenario === name;
}

/** Where scenarios stand under no feature, one that fails belongs to the one before it. */
function withFailuresJoined(units: Unit[]): Unit[] {
  const joined: Unit[] = [];
  for (const unit of units) {
    const last = joined.at(-1);
    const fails = [unit.name, ...unit.statements.map(({ text }) => text)].some(mentionsFailure);
    if (last && isLoneScenario(last) && isLoneScenario(unit) && fails) {
      joined[joined.length - 1] = { ...last, statements: [...last.statements, ...unit.statements] };
    } else joined.push(unit);
  }
  return joined;
}

class FeatureMapper {
  readonly features: Feature[];
  readonly assignments: Assignment[] = [];
  loose: Statement[];
  private readonly assigned = new Map<Unit, string[]>();
  /** The features that later parts of the PRD can describe under a like name. */
  private readonly announced: Feature[];
  private readonly writtenIds: Set<string | undefined>;

  constructor(
    private readonly prd: Prd,
    private readonly catalog: Feature[] | undefined,
  ) {
    this.features = [...(catalog ?? [])];
    this.announced = [...this.features];
    this.loose = [...prd.loose];
    const statements = [...prd.loose, ...prd.units.flatMap((unit) => unit.statements)];
    this.writtenIds = new Set(
      [...prd.units, ...statements].flatMap(({ id, tags }) => [id, ...tags]),
    );
  }

  private has(id: string | undefined): id is string {
    return this.features.some((feature) => feature.id === id);
  }

  private add(id: string | undefined, name: string): string {
    let free = id;
    for (let number = 1; free === undefined || this.has(free); number++) {
      free = this.writtenIds.has(`F${number}`) ? undefined : `F${number}`;
    }
    this.features.push({ id: free, name: clip(tidy(name), MAX_NAME_LENGTH) || free });
    return free;
  }

  /** Without a brief, a tag's first use names its feature. With one, unknown tags count for nothing. */
  private known(tags: string[], name: string): string[] {
    for (const tag of tags) if (!this.catalog && !this.has(tag)) this.add(tag, name);
    return [...new Set(tags)].filter((tag) => this.has(tag));
  }

  private namesake({ name, kind }: Unit): string | undefined {
    const candidates = kind === 'flow' ? this.features : this.announced;
    const best = new Matcher(candidates, (feature) => feature.name).best(name, 0);
    const needed = kind === 'flow' || this.catalog ? 0.5 : 0.6;
    return best && likeness(keywordsOf(name), keywordsOf(best.name)) >= needed
      ? best.id
      : undefined;
  }

  private assign(unit: Unit, features: string[], guessed = false): void {
    this.assigned.set(unit, features);
    this.assignments.push({ unit, features, guessed });
  }

  mapUnit(unit: Unit): void {
    const { kind, id, name, statements } = unit;
    const inherited = (unit.parent && this.assigned.get(unit.parent)) ?? [];
    const stepTags =
      kind === 'flow' || kind === 'story' ? statements.flatMap(({ tags }) => tags) : [];
    const ownId = kind === 'feature' && this.has(id) ? [id] : [];
    const stated = [...ownId, ...this.known([...unit.tags, ...stepTags], name), ...inherited];
    const keepsOwnId = !this.catalog && kind === 'story' && id !== undefined;
    if (stated.length > 0) {
      return this.assign(unit, [...new Set(keepsOwnId ? [this.add(id, name), ...stated] : stated)]);
    }
    const isMixed = statements.some(({ tags }) => tags.length > 0);
    const isParent = kind === 'topic' && this.prd.units.some(({ parent }) => parent === unit);
    const namesake =
      isMixed || (kind === 'feature' && unit.listed && !this.catalog)
        ? undefined
        : this.namesake(unit);
    if (namesake)
      return this.assign(unit, keepsOwnId ? [this.add(id, name), namesake] : [namesake], true);
    const isOwnFeature = this.catalog
      ? kind === 'flow' || kind === 'story'
      : kind !== 'topic' || (!isMixed && !isParent && describesBehaviour(unit));
    if (isOwnFeature) this.assign(unit, [this.add(id, name)]);
    else this.loose = this.loose.concat(statements);
    if (isOwnFeature && kind === 'feature' && unit.listed)
      this.announced.push(...this.features.slice(-1));
  }

  /** Requirements under no heading of their own: grouped by their ids, or else one workflow. */
  groupRequirements(product: string): void {
    for (const { tags, text } of this.loose) this.known(tags, text);
    const plain = this.loose.filter(isPlainRequirement);
    const isAllThereIs = this.features.length === 0;
    const groups = new Map<string | undefined, Statement[]>();
    for (const statement of plain) {
      const group = groupOf(statement);
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)?.push(statement);
    }
    for (const [group, statements] of groups) {
      if (this.catalog || !isAllThereIs) continue;
      const name = group ?? product;
      const isFlow = statements.every(({ role }) => role === 'flows' || role === 'steps');
      const own = group ? [] : statements.flatMap(({ id, text }) => (id ? this.add(id, text) : []));
      const unit: Unit = {
        kind: isFlow ? 'flow' : 'story',
        id: group,
        name,
        tags: [],
        statements,
        parent: undefined,
        listed: false,
      };
      this.assign(unit, own.length > 0 ? own : [this.add(group, name)]);
      const taken = new Set(statements);
      this.loose = this.loose.filter((statement) => !taken.has(statement));
    }
  }
}

/** Which features there are, and which parts of the PRD describe each. A brief gives the `catalog`. */
export function mapFeatures(prd: Prd, product: string, catalog: Feature[] | undefined): FeatureMap {
  const mapper = new FeatureMapper(prd, catalog);
  for (const unit of withFailuresJoined(prd.units)) mapper.mapUnit(unit);
  mapper.groupRequirements(product);
  return { features: mapper.features, assignments: mapper.assignments, loose: mapper.loose };
}
