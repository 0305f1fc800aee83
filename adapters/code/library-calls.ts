import {
  collectionOf,
  either,
  elementOf,
  UNKNOWN,
  type Call,
  type Expression,
} from '../../domain/flow/outline.js';
import type { OutlineBuilder } from './outline-builder.js';

/** What a language's own collections do with the values in them, by method or function name. */
export interface LibraryCalls {
  /** Methods that put their last argument into the receiver. */
  adds: ReadonlySet<string>;
  /** Methods that return one item of the receiver. */
  takes: ReadonlySet<string>;
  /** Methods that return the receiver again, or something as good for calling. */
  keeps: ReadonlySet<string>;
  /** Functions that return their first argument's items. */
  copies: ReadonlySet<string>;
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

export function calleeName({ callee }: Call): string {
  return callee.kind === 'reference' ? callee.name : '';
}

/** A call's value, with the objects that pass through a list or a dictionary kept in sight. */
export function resultOf(call: Call, library: LibraryCalls, builder: OutlineBuilder): Expression {
  const result: Expression = { kind: 'result', call };
  const name = calleeName(call);
  const receiver = call.callee.kind === 'reference' ? call.callee.receiver : undefined;
  const values = call.arguments.map(({ value }) => value);
  if (library.copies.has(name) && values[0]) return either([result, values[0]]);
  if (!receiver) return result;
  if (library.adds.has(name))
    builder.addAssignment(receiver, collectionOf([values.at(-1) ?? UNKNOWN]));
  if (library.takes.has(name)) return either([result, elementOf(receiver)]);
  return library.keeps.has(name) ? either([result, receiver]) : result;
}
