import type { Node } from '@vscode/tree-sitter-wasm';
import {
  calleeName,
  collectionOf,
  either,
  elementOf,
  HANDLER_FRAME,
  receiverOf,
  UNKNOWN,
  type Call,
  type Expression,
  type Frame,
  type Outline,
} from '../../../domain/flow/outline.js';
import { frameOf, readRightSide } from '../control-flow.js';
import { quote } from '../labels.js';
import { resultOf } from '../library-calls.js';
import {
  childrenOf,
  field,
  hasKeyword,
  OutlineBuilder,
  type NodeReader,
} from '../outline-builder.js';
import { INVOKERS, ITERATORS, LIBRARY_CALLS } from './builtins.js';
import {
  declare,
  readAnnotation,
  readClass,
  readField,
  readFunction,
  readObject,
  readThis,
} from './definitions.js';
import { STATEMENT_READERS } from './statements.js';

const DEFAULT_EXPORT = 'default';

function readMember(node: Node, builder: OutlineBuilder): Expression {
  const receiver = builder.read(field(node, 'object'));
  const name = field(node, 'property') ?? node;
  if (name.text === 'constructor') return { kind: 'class', of: receiver };
  return name.text === 'prototype' ? receiver : builder.access(name, receiver);
}

function readText(node: Node, builder: OutlineBuilder): Expression {
  if (childrenOf(node).every(({ type }) => type !== 'template_substitution'))
    return { kind: 'text', text: node.text.slice(1, -1) };
  builder.readChildren(node);
  return UNKNOWN;
}

/** The frame in which the language's own method runs the function at that position. */
function framesOfCallback(name: string, index: number, target: Node): Frame[] {
  if (name === 'catch' || (name === 'then' && index === 1))
    return [frameOf('handler', target, HANDLER_FRAME)];
  const list = field(target, 'object');
  const repeats = list && index === 0 && (ITERATORS.has(name) || name === 'reduce');
  return repeats ? [frameOf('loop', target, `for each of ${quote(list)}`)] : [];
}

/** What the language's own code hands to a function that is written in place. */
function passToCallback(call: Call): void {
  const [first] = call.arguments;
  if (first?.value.kind !== 'definition' || first.value.definition.kind !== 'function') return;
  const { parameters } = first.value.definition;
  const name = calleeName(call);
  const item = elementOf(receiverOf(call) ?? UNKNOWN);
  if (ITERATORS.has(name)) parameters[0]?.values.push(item);
  if (name === 'reduce') parameters[1]?.values.push(item);
  if (name === 'Promise') for (const { values } of parameters) values.push({ kind: 'foreign' });
}

/** In `consumer.apply(Logger).forRoutes(…)`, `apply` is a method of NestJS. */
function isNestMiddleware(call: Node): boolean {
  return /^(forRoutes|exclude)$/.test(field(call.parent, 'property')?.text ?? '');
}

function readCall(node: Node, builder: OutlineBuilder): Expression {
  const target = field(node, 'function') ?? field(node, 'constructor') ?? node;
  const list = field(node, 'arguments');
  let callee = builder.read(target);
  // In a static method, `this` is the class.
  if (target.type === 'this') callee = { kind: 'class', of: callee };
  const values = builder.readChildren(list);
  if (target.type === 'import' || target.text === 'require') {
    return values[0]?.kind === 'text'
      ? builder.addImport(values[0].text)
      : builder.addComputedImport(target, quote(childrenOf(list)[0]));
  }
  if (target.text === 'process.exit') builder.addWays([{ exit: 'exits' }]);
  if (
    callee.kind === 'reference' &&
    callee.receiver &&
    /^(call|apply)$/.test(callee.name) &&
    !isNestMiddleware(node)
  ) {
    // `save.call(row)` calls `save`, unless `save` is an object with a method of that name.
    callee = either([callee, callee.receiver]);
    values.shift();
  }

  const at = field(target, 'property') ?? target;
  const call = builder.addCall(
    at,
    callee,
    values.map((value) => ({ value })),
  );
  call.hasTypeArguments = field(node, 'type_arguments') !== undefined;
  const name = calleeName(call);
  for (const [index, value] of values.entries()) {
    builder.framed(framesOfCallback(name, index, target), () =>
      builder.addCallbacks(at, value, call, index === 0 && INVOKERS.has(name)),
    );
  }
  passToCallback(call);
  return resultOf(call, LIBRARY_CALLS, builder);
}

function readDeclarator(node: Node, builder: OutlineBuilder): Expression {
  const type = readAnnotation(field(node, 'type'), builder);
  const name = field(node, 'name');
  const value = builder.read(field(node, 'value'));
  declare(name, value, builder, type);
  if (name?.type === 'identifier') builder.addBinding(name.text, value);
  return UNKNOWN;
}

function readAssignment(node: Node, builder: OutlineBuilder): Expression {
  const left = field(node, 'left');
  const property = field(left, 'property');
  const object = builder.read(property ? field(left, 'object') : left);
  let target = object;
  function readAndWrite(): Expression {
    const right = builder.read(field(node, 'right'));
    if (property && property.text !== 'prototype') target = builder.access(property, object, true);
    return right;
  }
  // `??=` may skip the write too.
  const value = readRightSide(node, readAndWrite, builder);
  // In JavaScript, the first assignment to a property also declares it.
  const variable = property && builder.addVariable(property, value);
  if (variable && object.kind === 'self') variable.fieldOf = object.owner;
  if (left?.type === 'identifier') builder.bind(left, value);
  builder.addAssignment(target, value);
  if (target.kind === 'reference')
    builder.addBinding(left?.text === 'module.exports' ? DEFAULT_EXPORT : target.name, value);
  return value;
}

function readImport(node: Node, builder: OutlineBuilder): Expression {
  const [clause] = childrenOf(node);
  const specifier = (field(node, 'source') ?? field(clause, 'source'))?.text.slice(1, -1) ?? '';
  const module = builder.addImport(specifier);
  for (const local of node.descendantsOfType('identifier')) {
    const { parent } = local ?? {};
    if (!local || !parent) continue;
    const isNamed = parent.type === 'import_specifier';
    if (isNamed && field(parent, 'alias')?.equals(local) === false) continue;
    const unnamed = parent.type === 'import_clause' ? DEFAULT_EXPORT : undefined;
    builder.bind(local, { ...module, name: isNamed ? field(parent, 'name')?.text : unnamed });
  }
  return UNKNOWN;
}

function readReexport(node: Node, specifier: string, builder: OutlineBuilder): Expression {
  const [clause] = childrenOf(node);
  const module = builder.addImport(specifier, clause?.type === 'string' ? '*' : undefined);
  for (const item of clause?.type === 'string' ? [] : childrenOf(clause)) {
    const name = field(item, 'name')?.text;
    builder.addBinding(field(item, 'alias')?.text ?? item.text, { ...module, name });
  }
  return UNKNOWN;
}

function readExport(node: Node, builder: OutlineBuilder): Expression {
  const source = field(node, 'source');
  if (source) return readReexport(node, source.text.slice(1, -1), builder);
  const value = builder.readChildren(node).at(-1) ?? UNKNOWN;
  if (hasKeyword(node, 'default') || hasKeyword(node, '='))
    builder.addBinding(DEFAULT_EXPORT, value);
  return UNKNOWN;
}

function readExportedName(node: Node, builder: OutlineBuilder): Expression {
  const alias = field(node, 'alias');
  if (alias) builder.addBinding(alias.text, builder.read(field(node, 'name')));
  return UNKNOWN;
}

const readFirst: NodeReader = (node, builder) => builder.read(childrenOf(node)[0]);
const readName: NodeReader = (node, builder) => builder.reference(node);

const READERS: Record<string, NodeReader> = {
  identifier: readName,
  shorthand_property_identifier: readName,
  this: (_node, builder) => readThis(builder, 'self'),
  super: (_node, builder) => readThis(builder, 'super'),
  member_expression: readMember,
  call_expression: readCall,
  new_expression: readCall,
  function_declaration: readFunction,
  function_expression: readFunction,
  function_signature: readFunction,
  generator_function: readFunction,
  generator_function_declaration: readFunction,
  arrow_function: readFunction,
  method_definition: readFunction,
  method_signature: readFunction,
  abstract_method_signature: readFunction,
  class: readClass,
  class_declaration: readClass,
  abstract_class_declaration: readClass,
  interface_declaration: readClass,
  type_alias_declaration: readClass,
  field_definition: readField,
  public_field_definition: readField,
  property_signature: readField,
  pair: readField,
  object: readObject,
  variable_declarator: readDeclarator,
  assignment_expression: readAssignment,
  augmented_assignment_expression: readAssignment,
  ...STATEMENT_READERS,
  string: readText,
  template_string: readText,
  import_statement: readImport,
  export_statement: readExport,
  export_specifier: readExportedName,
  // A definition reads its own decorators.
  decorator: () => UNKNOWN,
  await_expression: readFirst,
  as_expression: readFirst,
  satisfies_expression: readFirst,
  non_null_expression: readFirst,
  parenthesized_expression: readFirst,
  spread_element: (node, builder) =>
    node.parent?.type === 'object' ? readFirst(node, builder) : elementOf(readFirst(node, builder)),
  sequence_expression: (node, builder) => builder.readChildren(node).at(-1) ?? UNKNOWN,
  array: (node, builder) => collectionOf(builder.readChildren(node)),
  subscript_expression: (node, builder) =>
    elementOf(builder.read(field(node, 'object')), builder.read(field(node, 'index'))),
  jsx_expression(node, builder) {
    builder.addCallbacks(node, readFirst(node, builder));
    return UNKNOWN;
  },
};

export function outlineTypeScript(root: Node, file: string): Outline {
  const builder = new OutlineBuilder(file, READERS);
  builder.read(root);
  return builder.outline;
}
