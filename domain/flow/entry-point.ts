import { definitionsBehind, isImplemented } from './bindings.js';
import { entriesNamed, symbolOf } from './entries.js';
import { decoratorHooks, entryAt } from './frameworks/decorators.js';
import { Dependencies } from './frameworks/dependencies.js';
import { asFunction } from './frameworks/request-calls.js';
import type { Entry } from './frameworks/routing.js';
import type { Names } from './names.js';
import { qualifiedName, type Binding, type Definition, type Outline } from './outline.js';

export interface EntryPoint {
  /** One function, or all the methods of a class. */
  definitions: Definition[];
  notes: string[];
  /** With all that is registered on its way. */
  entry?: Entry;
}

/** A name that fits the symbol. */
interface Match {
  name: string;
  depth: number;
  definition: Definition;
  /** The other functions that its wrapper was handed. */
  rivals: Definition[];
}

function bodiesOf(definition: Definition): Definition[] {
  if (definition.kind === 'function') return [definition];
  const { constructors, methods } = definition;
  return [definition, ...[...methods.values()].filter((method) => !constructors.includes(method))];
}

function matchesOf(outline: Outline, symbol: string): Match[] {
  const fits = (named: Definition | Binding): boolean =>
    `.${qualifiedName(named)}`.endsWith(`.${symbol}`);
  const matchOf = (named: Definition | Binding, [definition, ...rivals]: Definition[]): Match[] =>
    definition
      ? [{ name: qualifiedName(named), depth: named.within.length, definition, rivals }]
      : [];

  const defined = outline.definitions.filter(fits).flatMap((one) => matchOf(one, [one]));
  const implemented = defined.filter(({ definition }) => isImplemented(definition));
  const bound = outline.bindings
    .filter(fits)
    .flatMap((binding) => matchOf(binding, definitionsBehind(binding, outline)))
    .filter(({ name, definition }) =>
      implemented.every((match) => match.name !== name && match.definition !== definition),
    );
  const runnable = [...implemented, ...bound];
  return runnable.length > 0 ? runnable : defined;
}

function describe(definition: Definition): string {
  return definition.name ? qualifiedName(definition) : `the function at line ${definition.line}`;
}

function noteOn(symbol: string, chosen: string, others: string[]): string[] {
  if (others.length === 0) return [];
  return [
    `entry_point.symbol ${symbol} was read as ${chosen}. It could also be ${others.join(', ')}.`,
  ];
}

/** `symbol` is a name, or the end of a dotted one. The least nested match wins. */
export function findEntryPoint(outline: Outline, symbol: string): EntryPoint | undefined {
  const matches = matchesOf(outline, symbol).toSorted((one, other) => one.depth - other.depth);
  const [first] = matches;
  if (!first) return undefined;

  // A later definition of the same name replaces an earlier one.
  const { name, definition, rivals } = matches.findLast((one) => one.name === first.name) ?? first;
  const otherNames = new Set(matches.map((match) => match.name).filter((other) => other !== name));
  return {
    definitions: bodiesOf(definition),
    notes: [
      ...noteOn(symbol, name, name === symbol ? [] : [...otherNames]),
      ...noteOn(symbol, describe(definition), rivals.map(describe)),
    ],
  };
}

/** A route, a command or a name, with the calls that a framework makes around it. */
export function findStart(
  outline: Outline,
  symbol: string,
  entries: Entry[],
  names: Names,
): EntryPoint | undefined {
  const own = entries.filter(({ file }) => file === outline.file);
  const [named, ...others] = entriesNamed(own, symbol);
  if (named)
    return {
      definitions: [asFunction(named, symbolOf(named), names)],
      entry: named,
      notes: noteOn(symbol, symbolOf(named), others.map(symbolOf)),
    };

  const found = findEntryPoint(outline, symbol);
  const [only] = found?.definitions ?? [];
  if (!found || only?.kind !== 'function') return found;
  const hooks = [
    ...(outline.file.endsWith('.py') ? new Dependencies(names).ofHandler(only) : []),
    ...decoratorHooks(only.decorators, names, entryAt(only)),
  ];
  const entry = own.find(({ decorated }) => decorated === only) ?? {
    ...entryAt(only),
    kind: 'command',
    method: '',
    paths: [symbol],
    hooks,
  };
  return entry.hooks.some(({ unplaced }) => !unplaced)
    ? { ...found, entry, definitions: [asFunction(entry, symbolOf(entry), names)] }
    : { ...found, entry };
}
