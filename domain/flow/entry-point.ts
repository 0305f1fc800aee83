import { qualifiedName, type Definition, type Outline } from './outline.js';

export interface EntryPoint {
  /** One function, or all the methods of a class. */
  definitions: Definition[];
  notes: string[];
}

function isImplemented(definition: Definition): boolean {
  return definition.kind === 'class' || !definition.abstract;
}

function bodiesOf(definition: Definition): Definition[] {
  if (definition.kind === 'function') return [definition];
  const { constructors, methods } = definition;
  return [definition, ...[...methods.values()].filter((method) => !constructors.includes(method))];
}

/** `symbol` is a name, or the end of a dotted one. The least nested match wins. */
export function findEntryPoint(outline: Outline, symbol: string): EntryPoint | undefined {
  const matches = outline.definitions.filter((definition) =>
    `.${qualifiedName(definition)}`.endsWith(`.${symbol}`),
  );
  const implemented = matches.filter(isImplemented);
  const candidates = (implemented.length > 0 ? implemented : matches).toSorted(
    (one, other) => one.within.length - other.within.length,
  );
  const [first] = candidates;
  if (!first) return undefined;

  // A later definition of the same name replaces an earlier one.
  const name = qualifiedName(first);
  const chosen = candidates.findLast((candidate) => qualifiedName(candidate) === name) ?? first;
  const others = new Set(candidates.map(qualifiedName).filter((other) => other !== name));
  const isAmbiguous = name !== symbol && others.size > 0;
  const note = `entry_point.symbol ${symbol} was read as ${name}. It could also be ${[...others].join(', ')}.`;
  return { definitions: bodiesOf(chosen), notes: isAmbiguous ? [note] : [] };
}
