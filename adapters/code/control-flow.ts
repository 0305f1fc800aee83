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
import { shorten } from '../../domain/words.js';
import { childrenOf, field, type OutlineBuilder } from './outline-builder.js';

const MAX_QUOTED = 60;

const EXITS: Record<string, Exit> = {
  return_statement: 'returns',
  raise_statement: 'raises',
  throw_statement: 'raises',
  continue_statement: 'continues the loop',
  break_statement: 'ends the loop',
};

const ENDS_WITH_LAST_CHILD = /^(block|statement_block|(else|except|catch|case)_clause|switch_\w+)$/;
const PART_OF_CONDITION = /^((parenthesized|binary|unary)_expression|(boolean|not)_operator)$/;

/** The frame for what follows a statement whose arms all leave the block, by its node's id. */
const rests = new WeakMap<OutlineBuilder, Map<number, Frame>>();

/** Source text for a label, the same however its lines are broken. */
export function quote(node: Node | undefined): string {
  if (node?.type === 'parenthesized_expression') return quote(childrenOf(node)[0]);
  const text = (node?.text ?? '').replace(/(?<=[([])\s+|,?\s+(?=[)\]])|\s+(?=\??\.\w)/g, '');
  return shorten(text.replace(/\s+/g, ' ').replace(/;$/, ''), MAX_QUOTED);
}

function negate(condition: string): string {
  const [, denied] = /^(?:not |!)([\w.$]+(?:\([^()]*\))?)$/.exec(condition) ?? [];
  return (
    denied ??
    (condition.replace(/\([^()]*\)/g, '').includes(' ') ? `not (${condition})` : `not ${condition}`)
  );
}

export function exitOf(node: Node | undefined): Exit | undefined {
  if (!node) return undefined;
  return ENDS_WITH_LAST_CHILD.test(node.type) ? exitOf(childrenOf(node).at(-1)) : EXITS[node.type];
}

export function frameOf(kind: Frame['kind'], choice: Node, label: string, body?: Node): Frame {
  return { kind, choice: choice.id, label, exit: exitOf(body) };
}

/** If these arms all leave the block, what follows the statement is their `else`. */
function noteRest(statement: Node, arms: Frame[], builder: OutlineBuilder): void {
  // An exception ends more than the block, and guards that raise would nest everything else.
  if (arms.length === 0 || arms.some(({ exit }) => !exit || exit === 'raises')) return;
  const known = rests.get(builder) ?? new Map<number, Frame>();
  rests.set(builder, known.set(statement.id, frameOf('rest', statement, '')));
}

export function readStatements(statements: Node[], builder: OutlineBuilder): Expression {
  const frames: Frame[] = [];
  for (const statement of statements) {
    builder.framed(frames, () => builder.read(statement));
    const rest = rests.get(builder)?.get(statement.id);
    if (rest) frames.push(rest);
  }
  return UNKNOWN;
}

/** An `if`, or a conditional expression. */
export function readChoice(
  node: Node,
  [condition, whenTrue]: (Node | undefined)[],
  readOtherwise: (() => Expression) | undefined,
  builder: OutlineBuilder,
): Expression {
  builder.read(condition);
  const label = quote(condition);
  const arm = frameOf('branch', node, label, whenTrue);
  const value = builder.framed([arm], () => builder.read(whenTrue));
  if (!readOtherwise) {
    noteRest(node, [arm], builder);
    return value;
  }
  const otherwise = frameOf('otherwise', node, negate(label), field(node, 'alternative'));
  return either([value, builder.framed([otherwise], readOtherwise)]);
}

function isInCondition(node: Node): boolean {
  const { parent } = node;
  if (parent && field(parent, 'condition')?.equals(node)) return true;
  return parent !== null && PART_OF_CONDITION.test(parent.type) && isInCondition(parent);
}

/** `a and b`, `a || b` or `a ?? b`. Within a condition, the two sides count as one test. */
export function readShortCircuit(node: Node, builder: OutlineBuilder): Expression[] {
  const left = field(node, 'left');
  const operator = field(node, 'operator')?.text ?? '';
  const first = builder.read(left);
  const needsTruth = operator === '&&' || operator === 'and';
  const label = needsTruth
    ? quote(left)
    : operator === '??'
      ? `no ${quote(left)}`
      : negate(quote(left));
  const frames = isInCondition(node) ? [] : [frameOf('branch', node, label)];
  return [first, builder.framed(frames, () => builder.read(field(node, 'right')))];
}

/** `caught` says what a handler takes. It tells several handlers apart. */
export function readTry(
  node: Node,
  caught: (handler: Node) => Node | undefined,
  builder: OutlineBuilder,
): Expression {
  const clauses = childrenOf(node);
  const handlers = clauses.filter(({ type }) => /^(except|catch)_/.test(type));
  const arms: Frame[] = [];
  for (const clause of clauses) {
    const type = handlers.length > 1 && handlers.includes(clause) ? quote(caught(clause)) : '';
    const arm = handlers.includes(clause)
      ? [frameOf('handler', node, `${HANDLER_FRAME} ${type}`.trim(), clause)]
      : clause.type === 'else_clause'
        ? [frameOf('rest', node, '')]
        : [];
    arms.push(...arm);
    builder.framed(arm, () => builder.read(clause));
  }
  if (!clauses.some(({ type }) => type === 'finally_clause')) noteRest(node, arms, builder);
  return UNKNOWN;
}

export function readLoopBody<Result>(
  node: Node,
  label: string,
  read: () => Result,
  builder: OutlineBuilder,
): Result {
  return builder.framed([frameOf('loop', node, label)], read);
}

export function readWhile(node: Node, builder: OutlineBuilder): Expression {
  const condition = field(node, 'condition');
  const parts = childrenOf(node).filter(({ type }) => type !== 'else_clause');
  const read = (): void => parts.forEach((part) => builder.read(part));
  readLoopBody(node, `while ${quote(condition)}`, read, builder);
  builder.read(field(node, 'alternative'));
  return UNKNOWN;
}
