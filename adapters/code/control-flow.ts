// Branches, handlers and loops, as far as they are the same in every language.
import type { Node } from '@vscode/tree-sitter-wasm';
import {
  either,
  HANDLER_FRAME,
  UNKNOWN,
  type Exit,
  type Expression,
  type Frame,
} from '../../domain/flow/outline.js';
import { earlyExits, framesAfter, jumpsIn, perhaps, type Arm, type Jump } from './exits.js';
import { negate, prefixed, quote } from './labels.js';
import { childrenOf, field, type NodeReader, type OutlineBuilder } from './outline-builder.js';

export function frameOf(kind: Frame['kind'], choice: Node, label: string): Frame {
  return { kind, choice: choice.id, label };
}

/** Reads the code of one arm, and notes in its frame how it ends. */
export function readArm(frame: Frame, read: () => void, builder: OutlineBuilder): Required<Arm> {
  const ways = builder.waysOf(() => builder.framed([frame], read));
  const last = ways.at(-1);
  if (last && 'exit' in last) {
    frame.exit = last.exit;
    frame.earlierExits = [...new Set(earlyExits(ways))].filter((exit) => exit !== last.exit);
  }
  return { frame, ways };
}

export function addFork(node: Node, arms: Arm[], builder: OutlineBuilder): void {
  if (arms.some(({ ways }) => ways.length > 0)) builder.addWays([{ choice: node.id, arms }]);
}

export function jumpReader(exit: Exit): NodeReader {
  return (node, builder) => {
    const [value = UNKNOWN] = builder.readChildren(node);
    if (exit === 'returns') builder.addReturn(value);
    builder.addWays([{ exit, label: field(node, 'label')?.text }]);
    return UNKNOWN;
  };
}

export function readStatements(statements: Node[], builder: OutlineBuilder): Expression {
  const frames: Frame[] = [];
  for (const statement of statements) {
    const ways = builder.waysOf(() => builder.framed(frames, () => builder.read(statement)));
    builder.addWays(ways);
    frames.push(...framesAfter(ways));
  }
  return UNKNOWN;
}

function readEither(
  node: Node,
  [whenTrue, whenFalse]: [string, string],
  reads: (() => Expression)[],
  builder: OutlineBuilder,
): Expression {
  const values: Expression[] = [];
  const arms = [frameOf('branch', node, whenTrue), frameOf('otherwise', node, whenFalse)].map(
    (frame, index) => readArm(frame, () => values.push(reads[index]?.() ?? UNKNOWN), builder),
  );
  addFork(node, arms, builder);
  return either(values);
}

/** An `if`, or a conditional expression. */
export function readChoice(
  node: Node,
  [condition, whenTrue]: (Node | undefined)[],
  readOtherwise: () => Expression,
  builder: OutlineBuilder,
): Expression {
  builder.read(condition);
  const reads = [() => builder.read(whenTrue), readOtherwise];
  return readEither(node, [quote(condition), negate(condition)], reads, builder);
}

/** Reads what comes after the operator of `a && b` or `a ??= b`, in a frame if it may be skipped. */
export function readRightSide(
  node: Node,
  read: () => Expression,
  builder: OutlineBuilder,
): Expression {
  const left = field(node, 'left');
  const operator = field(node, 'operator')?.text ?? '';
  const framed = (runs: string, skips: string): Expression =>
    readEither(node, [runs, skips], [read], builder);
  if (/^(&&=?|and)$/.test(operator)) return framed(quote(left), negate(left));
  if (/^(\|\|=?|or)$/.test(operator)) return framed(negate(left), quote(left));
  return operator.startsWith('??') ? framed(prefixed('no', left), quote(left)) : read();
}

/** The values of the two sides of an operator. */
export function readOperands(node: Node, builder: OutlineBuilder): Expression[] {
  const left = builder.read(field(node, 'left'));
  return [left, readRightSide(node, () => builder.read(field(node, 'right')), builder)];
}

/** `caught` says what a handler takes. It tells several handlers apart. */
export function readTry(
  node: Node,
  caught: (handler: Node) => Node | undefined,
  builder: OutlineBuilder,
): Expression {
  const clauses = (type: RegExp): Node[] => childrenOf(node).filter((one) => type.test(one.type));
  const handlers = clauses(/^(except|catch)_/);
  const body = builder.waysOf(() => builder.read(field(node, 'body')));
  const arms = handlers.map((handler) => {
    const type = handlers.length > 1 ? quote(caught(handler)) : '';
    const frame = frameOf('handler', node, `${HANDLER_FRAME} ${type}`.trim());
    return readArm(frame, () => builder.read(handler), builder);
  });
  const readElse = (): void =>
    builder.framed(framesAfter(body), () => void builder.read(clauses(/^else_/)[0]));
  const { frame, ways } = readArm(frameOf('branch', node, 'no exception'), readElse, builder);
  if (arms.length === 0) builder.addWays(body);
  else addFork(node, [...arms, { frame, ways: [...body, ...ways] }], builder);
  builder.read(clauses(/^finally_/)[0]);
  return UNKNOWN;
}

function staysInLoop({ exit, label }: Jump): boolean {
  return !label && (exit === 'breaks' || exit === 'continues the loop');
}

/** Also reads Python's `else`, which runs unless the loop is left early. */
export function readLoop(
  node: Node,
  label: string,
  read: () => void,
  builder: OutlineBuilder,
): Expression {
  const jumps = jumpsIn(readArm(frameOf('loop', node, label), read, builder).ways);
  const leaving = jumps.filter((jump) => !staysInLoop(jump));
  builder.addWays(perhaps(node.id, leaving));
  const alternative = field(node, 'alternative');
  if (!alternative) return UNKNOWN;
  const readElse = (): Expression => builder.read(alternative);
  if (jumps.every(({ exit }) => exit === 'raises' || exit === 'continues the loop'))
    return readElse();
  const labels: [string, string] = ['the loop ran to its end', 'the loop was left early'];
  return readEither(alternative, labels, [readElse], builder);
}

export function readWhile(node: Node, builder: OutlineBuilder): Expression {
  const parts = childrenOf(node).filter(({ type }) => type !== 'else_clause');
  const label = `while ${quote(field(node, 'condition'))}`;
  return readLoop(node, label, () => parts.forEach((part) => builder.read(part)), builder);
}
