import type { Node } from '@vscode/tree-sitter-wasm';
import {
  either,
  UNKNOWN,
  type Expression,
  type FunctionDefinition,
} from '../../../domain/flow/outline.js';
import { childrenOf, field, hasKeyword, type OutlineBuilder } from '../outline-builder.js';
import { CONSTRUCTORS } from './builtins.js';

/** The name of each method's first parameter, and what it stands for. */
const receivers = new WeakMap<FunctionDefinition, { name: string; value: Expression }>();

const PLACEHOLDER_BODY = /^(\.\.\.|raise NotImplementedError\b[^]*)$/;

/** `self` and `cls` are whatever a method calls its first parameter. */
export function readName(node: Node, builder: OutlineBuilder): Expression {
  for (const definition of builder.enclosing) {
    const receiver = definition.kind === 'function' ? receivers.get(definition) : undefined;
    if (receiver?.name === node.text) return receiver.value;
  }
  return builder.reference(node);
}

/** The classes that an annotation names: `A`, `A | None`, `Optional[A]`. */
export function readAnnotation(node: Node | undefined, builder: OutlineBuilder): Expression {
  if (!node) return UNKNOWN;
  if (node.type === 'identifier' || node.type === 'attribute') return builder.read(node);
  const parts = childrenOf(node);
  const isUnion = /^(type|type_parameter|binary_operator|union_type)$/.test(node.type);
  if (isUnion) return either(parts.map((part) => readAnnotation(part, builder)));
  const [generic, ...inner] = /^(generic_type|subscript)$/.test(node.type) ? parts : [];
  const named = /(Optional|Union)$/.test(generic?.text ?? '') ? inner : [generic];
  return either(named.map((part) => readAnnotation(part, builder)));
}

function decoratorsOf(node: Node): string[] {
  const decorators = childrenOf(node.parent).filter(({ type }) => type === 'decorator');
  return decorators.map(({ text }) => /(\w+)\s*(\(|$|#)/.exec(text)?.[1] ?? '');
}

function isPlaceholder(body: Node | undefined): boolean {
  const statements = childrenOf(body).filter((line) => line.firstChild?.type !== 'string');
  return statements.length <= 1 && PLACEHOLDER_BODY.test(statements[0]?.text ?? '');
}

function parameterName(node: Node): Node | undefined {
  const name = field(node, 'name') ?? (node.type === 'typed_parameter' ? node.firstChild : node);
  return name?.type === 'identifier' ? name : undefined;
}

function readParameters(
  nodes: Node[],
  definition: FunctionDefinition,
  builder: OutlineBuilder,
): void {
  for (const node of nodes) {
    const name = parameterName(node);
    if (!name) continue;
    const type = readAnnotation(field(node, 'type'), builder);
    definition.parameters.push(builder.addVariable(name, builder.read(field(node, 'value')), type));
  }
}

export function readFunction(node: Node, builder: OutlineBuilder): Expression {
  const [parent] = builder.enclosing;
  const owner = parent?.kind === 'class' ? parent : undefined;
  const name = field(node, 'name') ?? node;
  const body = field(node, 'body');
  const decorators = decoratorsOf(node);
  const has = (...names: string[]): boolean => names.some((one) => decorators.includes(one));
  const definition = builder.addFunction(name, name.text, {
    owner,
    async: hasKeyword(node, 'async'),
    abstract: has('overload', 'abstractmethod') || (owner !== undefined && isPlaceholder(body)),
    getter: has('property', 'cached_property', 'setter', 'deleter'),
  });
  const parameters = childrenOf(field(node, 'parameters'));
  if (owner && !has('setter', 'deleter')) owner.methods.set(name.text, definition);
  if (owner && !has('staticmethod')) {
    const first = parameters.shift();
    const self: Expression = { kind: 'self', owner };
    const onClass = has('classmethod') || name.text === '__new__';
    const value: Expression = onClass ? { kind: 'class', of: self } : self;
    receivers.set(definition, { name: (first && parameterName(first))?.text ?? '', value });
  }
  readParameters(parameters, definition, builder);
  builder.inside(definition, () => builder.read(body));
  return UNKNOWN;
}

export function readLambda(node: Node, builder: OutlineBuilder): Expression {
  const target = node.parent?.type === 'assignment' ? field(node.parent, 'left') : undefined;
  const name = target?.type === 'identifier' ? target : undefined;
  const definition = builder.addFunction(node, name?.text ?? '');
  builder.declareAt(name, definition);
  readParameters(childrenOf(field(node, 'parameters')), definition, builder);
  builder.inside(definition, () => builder.addReturn(builder.read(field(node, 'body'))));
  return { kind: 'definition', definition };
}

export function readClass(node: Node, builder: OutlineBuilder): Expression {
  const name = field(node, 'name') ?? node;
  const definition = builder.addClass(name, name.text);
  const bases = childrenOf(field(node, 'superclasses'));
  definition.bases = bases.map((base) => readAnnotation(base, builder));
  builder.inside(definition, () => builder.read(field(node, 'body')));
  // A class's body runs when it is defined, not when it is called.
  definition.steps = [];
  definition.constructors = CONSTRUCTORS.flatMap((method) => definition.methods.get(method) ?? []);
  return UNKNOWN;
}
