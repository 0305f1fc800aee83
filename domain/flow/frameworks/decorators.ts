import { lastName, type Call, type Definition, type Expression } from '../outline.js';
import type { Entry } from './routing.js';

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
