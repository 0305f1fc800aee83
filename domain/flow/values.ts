import type { ClassDefinition, Definition, Place, Variable } from './outline.js';

/** What an expression may hold at run time. */
export type Value = Listed | Outside;

export interface Listed {
  /** A function or class itself, or an instance of a class. */
  kind: 'definition' | 'instance';
  definition: Definition;
  /** For a method: the class of the object that it was read from. */
  self?: ClassDefinition;
  /**
   * For a function that another one made: the arguments of that call. For an object and its
   * methods: the classes that its constructor was given.
   */
  captured?: Scope['arguments'];
  /** How many lists or dictionaries it lies in. */
  nesting: number;
}

/**
 * `builtin` is known to the checker, and may hand back anything that it was given.
 * `foreign` is an import that was not read, or an object of one of its classes.
 * `handed` comes out of foreign code, so it may be one of the project's own objects.
 * `doubtful` is a member of such a value that has the name of one of the project's methods.
 */
export interface Outside {
  kind: 'builtin' | 'foreign' | 'handed' | 'doubtful';
}

export const BUILTIN: Value = { kind: 'builtin' };
export const FOREIGN: Value = { kind: 'foreign' };
export const HANDED: Value = { kind: 'handed' };
export const DOUBTFUL: Value = { kind: 'doubtful' };

/** What is known about one call of a function. */
export interface Scope {
  self?: ClassDefinition;
  arguments: ReadonlyMap<Variable, Value[]>;
}

export const NO_SCOPE: Scope = { arguments: new Map() };

const MAX_NESTING = 3;
const MAX_CAPTURE_DEPTH = 3;

export function valueOf(definition: Definition, self?: ClassDefinition): Listed {
  return { kind: 'definition', definition, self, nesting: 0 };
}

/** A function, with the functions and objects that the call around it was handed. */
export function closureOf(definition: Definition, scope: Scope): Listed {
  const isClosure = definition.kind === 'function' && !definition.owner;
  const known = [...(isClosure ? scope.arguments : [])].filter(
    ([{ parameterOf }, values]) =>
      parameterOf !== definition &&
      parameterOf?.file === definition.file &&
      values.some(isListed) &&
      depthOf(values) < MAX_CAPTURE_DEPTH,
  );
  return { ...valueOf(definition), captured: known.length > 0 ? new Map(known) : undefined };
}

function depthOf(values: Value[]): number {
  const inner = values.filter(isListed).flatMap(({ captured }) => [...(captured?.values() ?? [])]);
  return inner.length > 0 ? 1 + depthOf(inner.flat()) : 0;
}

export function instanceOf(definition: ClassDefinition): Listed {
  return { kind: 'instance', definition, nesting: 0 };
}

export function isListed(value: Value): value is Listed {
  return 'definition' in value;
}

export function isForeign(value: Value): boolean {
  return !isListed(value) && value !== BUILTIN;
}

/** A signature, an interface or an abstract class: it says that other code will run. */
export function isAbstract(value: Value): boolean {
  if (!isListed(value)) return false;
  const { definition } = value;
  if (definition.kind === 'function') return definition.abstract;
  const methods = [...definition.methods.values()];
  const isType = value.kind === 'instance' && methods.some(({ abstract }) => abstract);
  return definition.typeOnly === true || isType;
}

export function isConcrete(value: Value): boolean {
  return isListed(value) && !isAbstract(value);
}

/** One after the other, so that the checker gets its questions in the same order every time. */
export async function gather<Item>(
  items: Iterable<Item>,
  trace: (item: Item) => Promise<Value[]>,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const item of items) values.push(...(await trace(item)));
  return distinct(values);
}

export function callablesIn(values: Value[]): Listed[] {
  return values.filter(isListed).filter(({ kind, nesting }) => kind === 'definition' && !nesting);
}

/** The classes among the values, and the classes of the instances among them. */
export function classesIn(values: Value[]): ClassDefinition[] {
  const definitions = values
    .filter(isListed)
    .flatMap(({ definition, nesting }) =>
      definition.kind === 'class' && nesting === 0 ? [definition] : [],
    );
  return [...new Set(definitions)];
}

/** Puts values into a collection (+1) or takes them out of one (-1). */
export function nested(values: Value[], change: 1 | -1): Value[] {
  return values.flatMap((value): Value[] => {
    if (!isListed(value)) return isForeign(value) ? [HANDED] : [];
    const nesting = value.nesting + change;
    return nesting >= 0 && nesting <= MAX_NESTING ? [{ ...value, nesting }] : [];
  });
}

export function placeKey(place: Place | undefined): string {
  return place ? `${place.file}:${place.offset}` : '';
}

function valueKey(value: Value): string {
  if (!isListed(value)) return value.kind;
  const { kind, definition, self, nesting, captured } = value;
  const closed = captured ? `(${scopeKey({ arguments: captured })})` : '';
  return `${kind} ${placeKey(definition)} ${placeKey(self)} ${nesting}${closed}`;
}

export function distinct(values: Value[]): Value[] {
  if (values.length < 2) return values;
  return [...new Map(values.map((value) => [valueKey(value), value])).values()];
}

export function scopeKey(scope: Scope): string {
  const known = [...scope.arguments]
    .filter(([, values]) => values.length > 0)
    .map(([parameter, values]) => `${placeKey(parameter)}=${values.map(valueKey).sort()}`);
  return [placeKey(scope.self), ...known].join(';');
}
