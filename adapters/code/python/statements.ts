import type { Node } from '@vscode/tree-sitter-wasm';
import {
  collectionOf,
  elementOf,
  either,
  UNKNOWN,
  type Expression,
} from '../../../domain/flow/outline.js';
import {
  addFork,
  frameOf,
  jumpReader,
  readArm,
  readChoice,
  readLoop,
  readOperands,
  readStatements,
  readTry,
  readWhile,
} from '../control-flow.js';
import { quote } from '../labels.js';
import {
  childrenOf,
  field,
  hasKeyword,
  type NodeReader,
  type OutlineBuilder,
} from '../outline-builder.js';
import { readAnnotation } from './definitions.js';

const PATTERN = /^(pattern_list|tuple_pattern|list_pattern|tuple|as_pattern_target)$/;
const RUN_AS_SCRIPT = /^__name__ == ["']__main__["']$/;

function assign(
  target: Node | undefined,
  value: Expression,
  builder: OutlineBuilder,
  type?: Expression,
): void {
  if (!target) return;
  if (PATTERN.test(target.type)) {
    const part = target.type === 'as_pattern_target' ? value : elementOf(value);
    for (const name of childrenOf(target)) assign(name, part, builder);
    return;
  }
  const [parent] = builder.enclosing;
  if (target.type === 'identifier') {
    const variable = builder.addVariable(target, value, type);
    builder.addBinding(target.text, value);
    if (parent?.kind !== 'class') return builder.bind(target, { kind: 'variable', variable });
    variable.fieldOf = parent;
    return builder.addField(parent, target.text, { kind: 'variable', variable });
  }
  const attribute = field(target, 'attribute');
  if (!attribute) return builder.addAssignment(builder.read(target), value);
  const receiver = builder.read(field(target, 'object'));
  const variable = builder.addVariable(attribute, value, type);
  if (receiver.kind === 'self') variable.fieldOf = receiver.owner;
  builder.addAssignment(builder.access(attribute, receiver, true), value);
}

function readAssignment(node: Node, builder: OutlineBuilder): Expression {
  const value = builder.read(field(node, 'right') ?? field(node, 'value'));
  const type = readAnnotation(field(node, 'type'), builder);
  assign(field(node, 'left') ?? field(node, 'name'), value, builder, type);
  return value;
}

/** A `for` statement, or such a clause of a comprehension. */
function readFor(node: Node, readBody: () => void, builder: OutlineBuilder): Expression {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  assign(left, elementOf(builder.read(right)), builder);
  return readLoop(node, `for ${quote(left)} in ${quote(right)}`, readBody, builder);
}

/** The loops and conditions run before the expression that is written first. */
function readComprehension(node: Node, builder: OutlineBuilder): Expression {
  const [body, ...clauses] = childrenOf(node);
  const items: Expression[] = [];
  function readFrom([clause, ...later]: Node[]): unknown {
    if (!clause) return items.push(builder.read(body));
    if (clause.type === 'for_in_clause') return readFor(clause, () => readFrom(later), builder);
    const [condition] = childrenOf(clause);
    builder.read(condition);
    return builder.framed([frameOf('branch', clause, quote(condition))], () => readFrom(later));
  }
  readFrom(clauses);
  return collectionOf(items);
}

/** An `elif` is an `if` within an `else`. */
function readIf([clause, ...later]: Node[], builder: OutlineBuilder): Expression {
  if (!clause || clause.type === 'else_clause') return builder.read(clause);
  const parts = [field(clause, 'condition'), field(clause, 'consequence')];
  return readChoice(clause, parts, () => readIf(later, builder), builder);
}

function readIfStatement(node: Node, builder: OutlineBuilder): Expression {
  const { calls, scriptCalls } = builder.outline;
  const before = calls.length;
  readIf(
    [node, ...childrenOf(node).filter(({ type }) => /^el(if|se)_clause$/.test(type))],
    builder,
  );
  if (RUN_AS_SCRIPT.test(quote(field(node, 'condition')))) scriptCalls.push(...calls.slice(before));
  return UNKNOWN;
}

function readMatch(node: Node, builder: OutlineBuilder): Expression {
  const subject = field(node, 'subject');
  builder.read(subject);
  const cases = childrenOf(field(node, 'body'));
  const arms = cases.map((arm) => {
    const patterns = childrenOf(arm).filter(({ type }) => type === 'case_pattern');
    const guard = field(arm, 'guard');
    const matches = `${quote(subject)} matches ${patterns.map(quote).join(', ')}`;
    // A guard that fails has run too, so it is not part of the arm.
    if (guard) builder.framed([frameOf('branch', guard, matches)], () => builder.read(guard));
    const frame = frameOf('branch', node, `${matches} ${quote(guard)}`.trim());
    return { frame, body: field(arm, 'consequence') };
  });
  const read = arms.map(({ frame, body }) => readArm(frame, () => builder.read(body), builder));
  const takesAll = arms.at(-1)?.frame.label.endsWith(' matches _');
  addFork(node, takesAll ? read : [...read, { ways: [] }], builder);
  return UNKNOWN;
}

function readWith(node: Node, builder: OutlineBuilder): Expression {
  const prefix = hasKeyword(node, 'async') ? '__a' : '__';
  function callOn(at: Node, of: Expression, name: string): Expression {
    const call = builder.addCall(at, { kind: 'member', of, name: `${prefix}${name}__` }, []);
    call.unwritten = true;
    return { kind: 'result', call };
  }
  const managers = childrenOf(childrenOf(node)[0]).map((item) => {
    const value = field(item, 'value');
    const alias = field(value, 'alias');
    const manager = builder.read(alias ? childrenOf(value)[0] : value);
    assign(alias, either([manager, callOn(item, manager, 'enter')]), builder);
    return { item, manager };
  });
  builder.read(field(node, 'body'));
  for (const { item, manager } of managers.reverse()) callOn(item, manager, 'exit');
  return UNKNOWN;
}

function caughtBy(handler: Node): Node | undefined {
  const [first] = childrenOf(handler);
  if (first?.type === 'as_pattern') return childrenOf(first)[0];
  return first?.type === 'block' ? undefined : first;
}

export const STATEMENT_READERS: Record<string, NodeReader> = {
  assignment: readAssignment,
  augmented_assignment: readAssignment,
  named_expression: readAssignment,
  block: (node, builder) => readStatements(childrenOf(node), builder),
  if_statement: readIfStatement,
  match_statement: readMatch,
  try_statement: (node, builder) => readTry(node, caughtBy, builder),
  while_statement: readWhile,
  with_statement: readWith,
  list_comprehension: readComprehension,
  set_comprehension: readComprehension,
  dictionary_comprehension: readComprehension,
  generator_expression: readComprehension,
  boolean_operator: (node, builder) => either(readOperands(node, builder)),
  for_statement: (node, builder) => readFor(node, () => builder.read(field(node, 'body')), builder),
  return_statement: jumpReader('returns'),
  raise_statement: jumpReader('raises'),
  break_statement: jumpReader('breaks'),
  continue_statement: jumpReader('continues the loop'),
  conditional_expression(node, builder) {
    const [whenTrue, condition, whenFalse] = childrenOf(node);
    return readChoice(node, [condition, whenTrue], () => builder.read(whenFalse), builder);
  },
  as_pattern(node, builder) {
    assign(field(node, 'alias'), builder.read(node.firstNamedChild), builder);
    return UNKNOWN;
  },
};
