import type { Names } from '../names.js';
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

/** The project's own functions that decorators put in this definition's place. */
export function wrappersOf({ decorators }: Definition, names: Names): Definition[] {
  function returnedBy(maker: Definition | undefined): Definition | undefined {
    const made = maker?.kind === 'function' ? names.definitionOf(maker.returns.at(-1)) : undefined;
    return made?.kind === 'function' ? made : undefined;
  }
  return decorators.flatMap((one) => {
    const isCall = one.kind === 'result';
    return (
      returnedBy(
        isCall ? returnedBy(names.definitionOf(one.call.callee)) : names.definitionOf(one),
      ) ?? []
    );
  });
}
