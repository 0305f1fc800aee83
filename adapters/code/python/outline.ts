import type { Node } from '@vscode/tree-sitter-wasm';
import { isBound } from '../../../domain/flow/names.js';
import {
  calleeName,
  collectionOf,
  either,
  elementOf,
  UNKNOWN,
  type Argument,
  type Expression,
  type Outline,
} from '../../../domain/flow/outline.js';
import { quote } from '../labels.js';
import { resultOf } from '../library-calls.js';
import { childrenOf, field, OutlineBuilder, type NodeReader } from '../outline-builder.js';
import {
  EXITS,
  IMPORTERS,
  INVOKERS,
  INVOKING_KEYWORDS,
  LIBRARY_CALLS,
  TASK_STARTERS,
} from './builtins.js';
import { readAnnotation, readClass, readFunction, readLambda, readName } from './definitions.js';
import { STATEMENT_READERS } from './statements.js';

function readAttribute(node: Node, builder: OutlineBuilder): Expression {
  const receiver = builder.read(field(node, 'object'));
  const name = field(node, 'attribute') ?? node;
  if (name.text === '__class__') return { kind: 'class', of: receiver };
  return builder.access(name, receiver);
}

/** A number is kept for `errorhandler(404)`. */
function readPositional(node: Node, builder: OutlineBuilder): Expression {
  return node.type === 'integer' ? { kind: 'text', text: node.text } : builder.read(node);
}

function readArguments(list: Node | undefined, builder: OutlineBuilder): Argument[] {
  if (list?.type === 'generator_expression') return [{ value: builder.read(list) }];
  return childrenOf(list).map((node) =>
    node.type === 'keyword_argument'
      ? { keyword: field(node, 'name')?.text, value: builder.read(field(node, 'value')) }
      : { value: readPositional(node, builder) },
  );
}

/** The name in `getattr(thing, 'name')`. */
function literalName(list: Node | undefined): Node | undefined {
  const parts = childrenOf(childrenOf(list)[1]);
  return parts.length === 3 && parts[1]?.type === 'string_content' ? parts[1] : undefined;
}

function readCall(node: Node, builder: OutlineBuilder): Expression {
  const target = field(node, 'function') ?? node;
  const owner = builder.enclosing.find((definition) => definition.kind === 'class');
  if (target.text === 'super' && owner) return { kind: 'super', owner };
  let callee = builder.read(target);
  if (callee.kind === 'reference' && callee.receiver && TASK_STARTERS.has(callee.name)) {
    callee = either([callee, callee.receiver]);
  }
  const args = readArguments(field(node, 'arguments'), builder);
  if (target.text === 'type' && args[0]) return { kind: 'class', of: args[0].value };
  const attribute = target.text === 'getattr' ? literalName(field(node, 'arguments')) : undefined;
  if (attribute && args[0]) return builder.access(attribute, args[0].value);

  const at = field(target, 'attribute') ?? target;
  if (IMPORTERS.has(target.text)) {
    const module = args[0]?.value;
    return module?.kind === 'text' && !module.text.startsWith('.') && target.text !== '__import__'
      ? builder.addImport(module.text)
      : builder.addComputedImport(at, quote(childrenOf(field(node, 'arguments'))[0]));
  }
  // The code may give the name `exit` to something of its own.
  if (EXITS.has(target.text) && callee.kind === 'reference' && !isBound(callee))
    builder.addWays([{ exit: 'exits' }]);

  const call = builder.addCall(at, callee, args);
  const name = calleeName(call);
  // In `Base.save(self, row)`, the first argument is the receiver.
  if (args[0]?.value.kind === 'self' && name === builder.enclosing[0]?.name) args.shift();
  for (const [index, { keyword, value }] of args.entries()) {
    const invoked = INVOKING_KEYWORDS.has(keyword ?? '') || (index === 0 && INVOKERS.has(name));
    builder.addCallbacks(node, value, call, invoked);
  }
  return resultOf(call, LIBRARY_CALLS, builder);
}

function readImport(node: Node, builder: OutlineBuilder): Expression {
  const from = field(node, 'module_name')?.text;
  if (from && childrenOf(node).at(-1)?.type === 'wildcard_import') builder.addImport(from, '*');
  for (const item of node.childrenForFieldName('name')) {
    const name = field(item, 'name') ?? item ?? node;
    const alias = field(item, 'alias');
    const imported = from ? builder.addImport(from, name.text) : builder.addImport(name.text);
    if (from || alias) builder.bind(alias ?? name, imported);
    else {
      // `import a.b` gives the name `a`.
      const top = childrenOf(name)[0] ?? name;
      builder.bind(top, { ...imported, specifier: top.text });
    }
  }
  return UNKNOWN;
}

function readString(node: Node, builder: OutlineBuilder): Expression {
  const parts = childrenOf(node).slice(1, -1);
  if (parts.every(({ type }) => type === 'string_content'))
    return { kind: 'text', text: parts[0]?.text ?? '' };
  builder.readChildren(node);
  return UNKNOWN;
}

function readSubscript(node: Node, builder: OutlineBuilder): Expression {
  if (/\bAnnotated$/.test(field(node, 'value')?.text ?? '')) return readAnnotation(node, builder);
  const [table = UNKNOWN, key, ...more] = builder.readChildren(node);
  const item = elementOf(table);
  const isFixed = item.kind === 'element' && key?.kind === 'text' && more.length === 0;
  return isFixed ? { ...item, entry: key.text } : item;
}

function readDictionary(node: Node, builder: OutlineBuilder): Expression {
  const entries = new Map<string, Expression>();
  const values = childrenOf(node).map((item) => {
    if (item.type !== 'pair') return builder.read(item);
    const [key, value = UNKNOWN] = builder.readChildren(item);
    if (key?.kind === 'text') entries.set(key.text, value);
    return value;
  });
  const all = collectionOf(values);
  return all.kind === 'collection' && entries.size === values.length ? { ...all, entries } : all;
}

const readLast: NodeReader = (node, builder) => builder.readChildren(node).at(-1) ?? UNKNOWN;
const readCollection: NodeReader = (node, builder) => collectionOf(builder.readChildren(node));

const READERS: Record<string, NodeReader> = {
  identifier: readName,
  attribute: readAttribute,
  call: readCall,
  function_definition: readFunction,
  lambda: readLambda,
  class_definition: readClass,
  ...STATEMENT_READERS,
  string: readString,
  // The definition reads its own decorators.
  decorator: () => UNKNOWN,
  import_statement: readImport,
  import_from_statement: readImport,
  await: readLast,
  pair: readLast,
  parenthesized_expression: readLast,
  list: readCollection,
  set: readCollection,
  tuple: readCollection,
  dictionary: readDictionary,
  expression_list: readCollection,
  subscript: readSubscript,
  list_splat: (node, builder) => elementOf(readLast(node, builder)),
  dictionary_splat: (node, builder) => elementOf(readLast(node, builder)),
  yield(node, builder) {
    builder.addReturn(readCollection(node, builder));
    return UNKNOWN;
  },
};

export function outlinePython(root: Node, file: string): Outline {
  const builder = new OutlineBuilder(file, READERS);
  builder.read(root);
  return builder.outline;
}
