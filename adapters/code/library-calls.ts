import {
  calleeName,
  collectionOf,
  elementOf,
  receiverOf,
  UNKNOWN,
  type Call,
  type Expression,
} from '../../domain/flow/outline.js';
import type { OutlineBuilder } from './outline-builder.js';

/** What a language's own collections do with the values in them, by method or function name. */
export interface LibraryCalls {
  /** Methods that put their last argument into the receiver. */
  adds: ReadonlySet<string>;
  /** Methods that put the items of their argument into the receiver. */
  merges?: ReadonlySet<string>;
  /** Methods that return one item of the receiver. */
  takes: ReadonlySet<string>;
  /** Methods that return the receiver again, or something as good for calling. */
  keeps: ReadonlySet<string>;
  /** Functions that return their first argument's items. */
  copies: ReadonlySet<string>;
  /** Functions and methods that give each item paired with its key or index. */
  pairs: ReadonlySet<string>;
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** A call's value, with the objects that pass through a list or a dictionary kept in sight. */
export function resultOf(call: Call, library: LibraryCalls, builder: OutlineBuilder): Expression {
  const result = { kind: 'result', call } as const;
  const name = calleeName(call);
  const receiver = receiverOf(call);
  const values = call.arguments.map(({ value }) => value);
  if (library.copies.has(name) && values[0]) return { ...result, orElse: values[0] };
  const paired = library.pairs.has(name) ? (values[0] ?? receiver) : undefined;
  if (paired) return { ...result, orElse: collectionOf([paired]) };
  if (!receiver) return result;
  if (library.merges?.has(name) && values[0])
    builder.addAssignment(receiver, collectionOf([elementOf(values[0])]));
  if (library.adds.has(name))
    builder.addAssignment(receiver, collectionOf([values.at(-1) ?? UNKNOWN]));
  if (library.takes.has(name)) return { ...result, orElse: elementOf(receiver) };
  return library.keeps.has(name) ? { ...result, orElse: receiver } : result;
}
