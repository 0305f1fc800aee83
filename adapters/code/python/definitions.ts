import type { Node } from '@vscode/tree-sitter-wasm';
import {
  collectionOf,
  either,
  lastName,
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

/**
 * The classes that an annotation names: `A`, `A | None`, `Optional[A]`. Also what `Annotated` adds.
 * The checker does not know SQLAlchemy's `Mapped`, so quoted names and lists are read within it.
 */
export function readAnnotation(
  node: Node | undefined,
  builder: OutlineBuilder,
  isMapped = false,
): Expression {
  if (!node) return UNKNOWN;
  if (node.type === 'string') {
    const name = childrenOf(node)[1];
    if (!isMapped || !name) return UNKNOWN;
    const [, first] = /^(\w+)( *\| *None)?$/.exec(name.text) ?? [];
    return first ? { ...builder.reference(name), name: first } : { kind: 'foreign' };
  }
  if (/^(identifier|attribute|call)$/.test(node.type))
    return builder.aside(() => builder.read(node));
  const parts = childrenOf(node);
  const isUnion = /^(type|type_parameter|binary_operator|union_type)$/.test(node.type);
  if (isUnion) return either(parts.map((part) => readAnnotation(part, builder, isMapped)));
  const [generic, ...inner] = /^(generic_type|subscript)$/.test(node.type) ? parts : [];
  const name = generic?.text ?? '';
  const within = (mapped: boolean): Expression[] =>
    inner.map((part) => readAnnotation(part, builder, mapped));
  if (/\bMapped$/.test(name)) return either(within(true));
  if (isMapped && /\b(list|set|sequence)$/i.test(name)) return collectionOf(within(true));
  return /(Optional|Union|Annotated)$/.test(name)
    ? either(within(isMapped))
    : readAnnotation(generic, builder);
}

function readDecorators(node: Node, builder: OutlineBuilder): Expression[] {
  const decorators = node.parent?.type === 'decorated_definition' ? childrenOf(node.parent) : [];
  return builder.aside(() =>
    decorators
      .filter(({ type }) => type === 'decorator')
      .map((decorator) => builder.read(childrenOf(decorator)[0])),
  );
}

function isPlaceholder(body: Node | undefined): boolean {
  const statements = childrenOf(body).filter((line) => line.firstChild?.type !== 'string');
  return statements.length <= 1 && PLACEHOLDER_BODY.test(statements[0]?.text ?? '');
}

function parameterName(node: Node): Node | undefined {
  const name = field(node, 'name') ?? (node.type === 'typed_parameter' ? node.firstChild : node);
  return name?.type === 'identifier' ? name : undefined;
}

/** The items of `*args` are not followed. As a variable without a value, it leaves their calls unresolved. */
function declareRest(node: Node, builder: OutlineBuilder): void {
  const pattern = node.type === 'typed_parameter' ? childrenOf(node)[0] : node;
  const [name] = pattern?.type.endsWith('splat_pattern') ? childrenOf(pattern) : [];
  // The checker points at the star.
  if (name) builder.bind(name, { kind: 'variable', variable: builder.addVariable(node, UNKNOWN) });
}

function readParameters(
  nodes: Node[],
  definition: FunctionDefinition,
  builder: OutlineBuilder,
): void {
  for (const node of nodes) {
    const name = parameterName(node);
    if (!name) {
      declareRest(node, builder);
      continue;
    }
    const type = readAnnotation(field(node, 'type'), builder);
    const fallback = builder.aside(() => builder.read(field(node, 'value')));
    const variable = builder.addVariable(name, fallback, type);
    variable.parameterOf = definition;
    definition.parameters.push(variable);
    builder.bind(name, { kind: 'variable', variable });
  }
}

/** A function directly under `if TYPE_CHECKING:` does not exist when the code runs. */
function isForCheckersOnly(node: Node): boolean {
  const block = (node.parent?.type === 'decorated_definition' ? node.parent : node).parent;
  return /^(\w+\.)?TYPE_CHECKING$/.test(field(block?.parent, 'condition')?.text ?? '');
}

export function readFunction(node: Node, builder: OutlineBuilder): Expression {
  if (isForCheckersOnly(node)) return UNKNOWN;
  const [parent] = builder.enclosing;
  const owner = parent?.kind === 'class' ? parent : undefined;
  const name = field(node, 'name') ?? node;
  const body = field(node, 'body');
  const decorators = readDecorators(node, builder);
  const has = (...names: string[]): boolean =>
    decorators.some((one) => names.includes(lastName(one)));
  const definition = builder.addFunction(name, name.text, {
    owner,
    async: hasKeyword(node, 'async'),
    abstract: has('overload', 'abstractmethod') || (owner !== undefined && isPlaceholder(body)),
    getter: has('property', 'cached_property', 'setter', 'deleter'),
  });
  const parameters = childrenOf(field(node, 'parameters'));
  definition.decorators = decorators;
  if (!owner) builder.bind(name, { kind: 'definition', definition });
  if (has('setter')) owner?.setters.set(name.text, definition);
  if (owner && !has('setter', 'deleter')) owner.methods.set(name.text, definition);
  if (owner && !has('staticmethod')) {
    const first = parameters.shift();
    const self: Expression = { kind: 'self', owner };
    const onClass = has('classmethod') || name.text === '__new__';
    const value: Expression = onClass ? { kind: 'class', of: self } : self;
    receivers.set(definition, { name: (first && parameterName(first))?.text ?? '', value });
  }
  builder.inside(definition, () => {
    readParameters(parameters, definition, builder);
    builder.read(body);
  });
  return UNKNOWN;
}

export function readLambda(node: Node, builder: OutlineBuilder): Expression {
  const target = node.parent?.type === 'assignment' ? field(node.parent, 'left') : undefined;
  const name = target?.type === 'identifier' ? target : undefined;
  const definition = builder.addFunction(node, name?.text ?? '');
  builder.declareAt(name, definition);
  builder.inside(definition, () => {
    readParameters(childrenOf(field(node, 'parameters')), definition, builder);
    builder.addReturn(builder.read(field(node, 'body')));
  });
  return { kind: 'definition', definition };
}

export function readClass(node: Node, builder: OutlineBuilder): Expression {
  const name = field(node, 'name') ?? node;
  const definition = builder.addClass(name, name.text);
  builder.bind(name, { kind: 'definition', definition });
  const bases = childrenOf(field(node, 'superclasses'));
  definition.bases = bases.map((base) => readAnnotation(base, builder));
  builder.inside(definition, () => builder.read(field(node, 'body')));
  // A class's body runs when it is defined, not when it is called.
  definition.steps = [];
  definition.constructors = CONSTRUCTORS.flatMap((method) => definition.methods.get(method) ?? []);
  return UNKNOWN;
}
