import type { Definition, Step } from './outline.js';
import type { Scope } from './values.js';

/** A function or class, called with particular arguments. */
export interface CallNode {
  definition: Definition;
  scope: Scope;
  /** In evaluation order. Empty if the node lies beyond the depth limit. */
  edges: CallEdge[];
  unresolved: { label: string; line: number; methods: Definition[]; unlessDrawn?: boolean }[];
  /** False if the time ran out, or the depth limit was reached, before all its calls were read. */
  finished: boolean;
}

export interface CallEdge {
  /**
   * A `call` is written in the source. A `callback` is a function that was handed to the call
   * before it. An `implicit` edge is one that the language makes, to an inherited constructor.
   */
  manner: 'call' | 'callback' | 'implicit';
  /** The call as it is written; undefined for an implicit edge. */
  step?: Step;
  target: CallNode;
  label: string;
  inferred: boolean;
  /** It constructs an exception. */
  exception?: boolean;
  /** The object that it is called on may also be one that outside code made. */
  mayBeOutside?: boolean;
}
