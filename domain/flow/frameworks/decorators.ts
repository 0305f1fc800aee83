import type { Names } from '../names.js';
import {
  lastName,
  type Call,
  type Definition,
  type Expression,
  type FunctionDefinition,
  type Site,
} from '../outline.js';
import { ancestryBehind } from './classes.js';
import { unplaced, type Entry, type Hook } from './routing.js';

/** The calls among the decorators whose names fit, as in `@Get(':id')`. */
export function decoratorCalls(decorators: Expression[] | undefined, name: RegExp): Call[] {
  return (decorators ?? []).flatMap((one) =>
    one.kind === 'result' && name.test(lastName(one)) ? [one.call] : [],
  );
}

/** What the entries have in common that a decorator makes of a function. */
export function entryAt(
  definition: Definition,
): Omit<Entry, 'kind' | 'method' | 'paths' | 'hooks'> {
  const { file, offset, line } = definition;
  return {
    file,
    offset,
    line,
    frames: [],
    handler: { kind: 'definition', definition },
    decorated: definition,
  };
}

/** The project's functions that run when a value is called: itself, a `__call__`, or what a factory made. */
export function functionsBehind(
  value: Expression,
  names: Names,
  seen: Expression[] = [],
): FunctionDefinition[] {
  const found = names.resolve(value);
  if (found.kind === 'definition')
    return found.definition.kind === 'function' ? [found.definition] : [];
  if (found.kind !== 'result' || seen.includes(found)) return [];
  const [called] = ancestryBehind(found, names).flatMap(
    ({ methods }) => methods.get('__call__') ?? [],
  );
  if (called) return [called];
  const behind = (one: Expression): FunctionDefinition[] =>
    functionsBehind(one, names, [...seen, found]);
  return behind(found.call.callee).flatMap(({ returns }) => returns.flatMap(behind));
}

/** The project's own functions that decorators put in this definition's place. */
export function wrappersOf({ decorators }: Definition, names: Names): Definition[] {
  return decorators
    .flatMap((one) => functionsBehind(one, names))
    .flatMap(({ returns }) => names.definitionOf(returns.at(-1)) ?? [])
    .filter(({ kind }) => kind === 'function');
}

/** Innermost first. Only Python's are followed, and only those that the project defines itself. */
export function decoratorHooks(decorators: Expression[], names: Names, at: Site): Hook[] {
  return decorators.toReversed().map((callee) => {
    const [called, site] =
      callee.kind === 'result' ? [callee.call.callee, callee.call] : [callee, at];
    const isOwn = [called, callee].some((one) => functionsBehind(one, names).length > 0);
    return isOwn && at.file.endsWith('.py')
      ? { callee, when: 'before', wraps: true, site }
      : unplaced(callee, site);
  });
}
