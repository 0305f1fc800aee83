import type { Node } from '@vscode/tree-sitter-wasm';
import { either, elementOf, UNKNOWN, type Expression } from '../../../domain/flow/outline.js';
import {
  exitOf,
  frameOf,
  quote,
  readChoice,
  readLoopBody,
  readShortCircuit,
  readStatements,
  readTry,
  readWhile,
} from '../control-flow.js';
import { childrenOf, field, type NodeReader, type OutlineBuilder } from '../outline-builder.js';
import { declare } from './definitions.js';

function readIf(node: Node, builder: OutlineBuilder): Expression {
  const alternative = field(node, 'alternative');
  const parts = [field(node, 'condition'), field(node, 'consequence')];
  return readChoice(node, parts, alternative && (() => builder.read(alternative)), builder);
}

function readSwitch(node: Node, builder: OutlineBuilder): Expression {
  builder.read(field(node, 'value'));
  const subject = quote(field(node, 'value'));
  const cases = childrenOf(field(node, 'body'));
  const bodyOf = (arm: Node): Node[] => childrenOf(arm).slice(field(arm, 'value') ? 1 : 0);
  // Where one case runs on into the next, the cases do not exclude each other.
  const runsOn = cases.slice(0, -1).some((arm) => bodyOf(arm).length > 0 && !exitOf(arm));
  let values: string[] = [];
  for (const arm of cases) {
    builder.read(field(arm, 'value'));
    values.push(quote(field(arm, 'value')) || 'anything else');
    const frame = frameOf(
      'branch',
      runsOn ? arm : node,
      `${subject} is ${values.join(' or ')}`,
      arm,
    );
    if (frame.exit) values = [];
    // This `break` leaves only the switch.
    if (frame.exit === 'ends the loop') frame.exit = undefined;
    builder.framed([frame], () => readStatements(bodyOf(arm), builder));
  }
  return UNKNOWN;
}

function readForEach(node: Node, builder: OutlineBuilder): Expression {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  declare(left, elementOf(builder.read(right)), builder);
  const label = `for ${quote(left)} ${field(node, 'operator')?.text} ${quote(right)}`;
  return readLoopBody(node, label, () => builder.read(field(node, 'body')), builder);
}

function readFor(node: Node, builder: OutlineBuilder): Expression {
  builder.read(field(node, 'initializer'));
  const parts = ['condition', 'body', 'increment'].map((name) => field(node, name));
  const read = (): void => parts.forEach((part) => builder.read(part));
  readLoopBody(node, `while ${quote(parts[0]) || 'true'}`, read, builder);
  return UNKNOWN;
}

function readBinary(node: Node, builder: OutlineBuilder): Expression {
  const operator = field(node, 'operator')?.text;
  if (operator === '&&') return readShortCircuit(node, builder)[1] ?? UNKNOWN;
  if (operator === '||' || operator === '??') return either(readShortCircuit(node, builder));
  builder.readChildren(node);
  return UNKNOWN;
}

export const STATEMENT_READERS: Record<string, NodeReader> = {
  statement_block: (node, builder) => readStatements(childrenOf(node), builder),
  if_statement: readIf,
  ternary_expression: readIf,
  switch_statement: readSwitch,
  for_in_statement: readForEach,
  for_statement: readFor,
  while_statement: readWhile,
  do_statement: readWhile,
  try_statement: (node, builder) => readTry(node, () => undefined, builder),
  catch_clause: (node, builder) => builder.read(field(node, 'body')),
  binary_expression: readBinary,
};
