import type { Node } from '@vscode/tree-sitter-wasm';
import { shorten } from '../../../domain/words.js';
import { either, elementOf, UNKNOWN, type Expression } from '../../../domain/flow/outline.js';
import {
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
import { alwaysLeaves, jumpsIn, perhaps, without, type Arm, type Jump } from '../exits.js';
import { quote } from '../labels.js';
import { childrenOf, field, type NodeReader, type OutlineBuilder } from '../outline-builder.js';
import { declare } from './definitions.js';

const MAX_LISTED_CASES = 60;

function readIf(node: Node, builder: OutlineBuilder): Expression {
  const alternative = field(node, 'alternative');
  const parts = [field(node, 'condition'), field(node, 'consequence')];
  return readChoice(node, parts, () => builder.read(alternative), builder);
}

function endsSwitch({ exit, label }: Jump): boolean {
  return exit === 'breaks' && !label;
}

function readSwitch(node: Node, builder: OutlineBuilder): Expression {
  builder.read(field(node, 'value'));
  const subject = quote(field(node, 'value'));
  const cases = childrenOf(field(node, 'body'));
  const named = cases.map((one) => quote(field(one, 'value')));
  const others = `none of ${shorten(named.filter(Boolean).join(', '), MAX_LISTED_CASES)}`;
  const arms: Arm[] = [];
  let values: string[] = [];
  let runsOn = false;
  for (const [index, one] of cases.entries()) {
    builder.read(field(one, 'value'));
    values.push(named[index] || others);
    const body = childrenOf(one).slice(named[index] ? 1 : 0);
    const isLast = index === cases.length - 1;
    if (body.length === 0 && !isLast) continue;
    const frame = frameOf('branch', node, `${subject} is ${values.join(' or ')}`);
    const { ways } = readArm(frame, () => readStatements(body, builder), builder);
    if (alwaysLeaves(ways) || isLast) values = [];
    else runsOn = true;
    if (jumpsIn(ways).some(endsSwitch)) frame.exit = undefined;
    arms.push({ frame, ways: without(ways, one.id, endsSwitch) });
  }
  const jumps = jumpsIn(arms.flatMap(({ ways }) => ways));
  // Where one case runs on into the next, the cases do not exclude each other.
  for (const [index, { frame }] of arms.entries())
    if (runsOn && frame) frame.choice = cases[index]?.id ?? 0;
  if (named.every(Boolean)) arms.push({ ways: [] });
  builder.addWays(
    runsOn || jumps.length === 0 ? perhaps(node.id, jumps) : [{ choice: node.id, arms }],
  );
  return UNKNOWN;
}

function readLabelled(node: Node, builder: OutlineBuilder): Expression {
  const ways = builder.waysOf(() => builder.read(field(node, 'body')));
  builder.addWays(without(ways, node.id, ({ label }) => label === field(node, 'label')?.text));
  return UNKNOWN;
}

function readForEach(node: Node, builder: OutlineBuilder): Expression {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  declare(left, elementOf(builder.read(right)), builder);
  const label = `for ${quote(left)} ${field(node, 'operator')?.text} ${quote(right)}`;
  return readLoop(node, label, () => builder.read(field(node, 'body')), builder);
}

function readFor(node: Node, builder: OutlineBuilder): Expression {
  builder.read(field(node, 'initializer'));
  const parts = ['condition', 'body', 'increment'].map((name) => field(node, name));
  const read = (): void => parts.forEach((part) => builder.read(part));
  return readLoop(node, `while ${quote(parts[0]) || 'true'}`, read, builder);
}

function readBinary(node: Node, builder: OutlineBuilder): Expression {
  const operator = field(node, 'operator')?.text;
  const sides = readOperands(node, builder);
  if (operator === '&&') return sides[1] ?? UNKNOWN;
  return operator === '||' || operator === '??' ? either(sides) : UNKNOWN;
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
  labeled_statement: readLabelled,
  return_statement: jumpReader('returns'),
  throw_statement: jumpReader('raises'),
  break_statement: jumpReader('breaks'),
  continue_statement: jumpReader('continues the loop'),
};
