import type { ClassDefinition, Definition, Place, Variable } from './outline.js';

/** What an expression may hold at run time. */
export type Value = Listed | Outside;

export interface Listed {
  /** A function or class itself, or an instance of a class. */
  kind: 'definition' | 'instance';
  definition: Definition;
  /** For a method: the class of the object that it was read from. */
  self?: ClassDefinition;
  /** How many lists or dictionaries it lies in. */
  nesting: number;
}

/**
 * `builtin` is known to the checker, and may hand back anything that it was given.
 * `foreign` comes from an import that is not listed, and so does all that is made from it.
 */
export interface Outside {
  kind: 'builtin' | 'foreign';
}

export const BUILTIN: Value = { kind: 'builtin' };
export const FOREIGN: Value = { kind: 'foreign' };

/** What is known about one call of a function. */
export interface Scope {
  self?: ClassDefinition;
  arguments: ReadonlyMap<Variable, Value[]>;
}

export const NO_SCOPE: Scope = { arguments: new Map() };

const MAX_NESTING = 3;

export function valueOf(definition: Definition, self?: ClassDefinition): Listed {
  return { kind: 'definition', definition, self, nesting: 0 };
}

export function instanceOf(definition: ClassDefinition): Listed {
  return { kind: 'instance', definition, nesting: 0 };
}

export function isListed(value: Value): value is Listed {
  return 'definition' in value;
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
    if (!isListed(value)) return value === FOREIGN ? [value] : [];
    const nesting = value.nesting + change;
    return nesting >= 0 && nesting <= MAX_NESTING ? [{ ...value, nesting }] : [];
  });
}

export function placeKey(place: Place | undefined): string {
  return place ? `${place.file}:${place.offset}` : '';
}

function valueKey(value: Value): string {
  if (!isListed(value)) return value.kind;
  return [value.kind, placeKey(value.definition), placeKey(value.self), value.nesting].join(' ');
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
