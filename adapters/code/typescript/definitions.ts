import type { Node } from '@vscode/tree-sitter-wasm';
import {
  either,
  elementOf,
  isTypeOnly,
  UNKNOWN,
  type ClassDefinition,
  type Definition,
  type Expression,
  type FunctionDefinition,
  type Variable,
} from '../../../domain/flow/outline.js';
import { childrenOf, field, hasKeyword, type OutlineBuilder } from '../outline-builder.js';

const NAMING_PARENT =
  /^(variable_declarator|pair|assignment_expression|(public_)?field_definition)$/;
const TRANSPARENT_PARENT = /^(parenthesized|as|satisfies)_expression$/;
const MEMBER_LIST = /^(object|class_body|interface_body|object_type)$/;

/** The classes that an annotation names: `A`, `A<T>`, `A | undefined`. */
export function readAnnotation(node: Node | undefined, builder: OutlineBuilder): Expression {
  if (!node) return UNKNOWN;
  if (node.type === 'type_identifier') return builder.reference(node);
  if (/^(generic_type|nested_type_identifier)$/.test(node.type)) {
    return readAnnotation(field(node, 'name'), builder);
  }
  if (!/^(type_annotation|union_type)$/.test(node.type)) return UNKNOWN;
  return either(childrenOf(node).map((part) => readAnnotation(part, builder)));
}

function addLocal(
  name: Node,
  value: Expression,
  builder: OutlineBuilder,
  type?: Expression,
): Variable {
  const variable = builder.addVariable(name, value, type);
  builder.bind(name, { kind: 'variable', variable });
  return variable;
}

/** A method's decorators stand before it, and a class's may stand before its `export`. */
function readDecorators(node: Node, builder: OutlineBuilder): Expression[] {
  const decorators = childrenOf(node).filter(({ type }) => type === 'decorator');
  const isDecorated = /^(method_definition|(abstract_)?class(_declaration)?)$/.test(node.type);
  let before = isDecorated ? node.previousNamedSibling : null;
  for (
    ;
    before && /^(decorator|comment)$/.test(before.type);
    before = before.previousNamedSibling
  ) {
    if (before.type === 'decorator') decorators.unshift(before);
  }
  return builder.aside(() => decorators.map((one) => builder.read(childrenOf(one)[0])));
}

/** Declares the names in a name or a destructuring pattern. Returns the variable of a name. */
export function declare(
  pattern: Node | undefined,
  value: Expression,
  builder: OutlineBuilder,
  type?: Expression,
): Variable | undefined {
  switch (pattern?.type) {
    case 'identifier':
      return addLocal(pattern, value, builder, type);
    case 'shorthand_property_identifier_pattern':
      return addLocal(pattern, builder.access(pattern, value), builder);
    case 'pair_pattern':
      return declare(
        field(pattern, 'value'),
        builder.access(field(pattern, 'key') ?? pattern, value),
        builder,
      );
    case 'assignment_pattern':
    case 'object_assignment_pattern': {
      const variable = declare(field(pattern, 'left'), value, builder);
      const fallback = builder.read(field(pattern, 'right'));
      variable?.values.push(fallback);
      return variable;
    }
    case 'rest_pattern':
      // Its items are not followed. As a variable without a value, it leaves their calls unresolved.
      declare(childrenOf(pattern)[0], UNKNOWN, builder);
      break;
    case 'object_pattern':
    case 'array_pattern': {
      const part = pattern.type === 'array_pattern' ? elementOf(value) : value;
      for (const child of childrenOf(pattern)) declare(child, part, builder);
    }
  }
  return undefined;
}

/** The variable, property or field that a literal is the value of. */
function holderOf(node: Node): Node | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  if (TRANSPARENT_PARENT.test(parent.type)) return holderOf(parent);
  return NAMING_PARENT.test(parent.type) ? parent : undefined;
}

function nameIn(holder: Node | undefined): Node | undefined {
  const name = ['name', 'key', 'property', 'left'].map((key) => field(holder, key)).find(Boolean);
  if (name?.text === 'module.exports' || name?.type.endsWith('pattern')) return undefined;
  return field(name, 'property') ?? name;
}

function textOf(name: Node | undefined): string {
  return name?.type === 'string' ? name.text.slice(1, -1) : (name?.text ?? '');
}

/** In `const save = withRetry(async () => …)` at the top of a file, the literal is `save`. */
function wrappedHolderOf(node: Node, builder: OutlineBuilder): Node | undefined {
  const call = node.parent?.type === 'arguments' ? node.parent.parent : undefined;
  const isTopLevel = builder.enclosing.every(({ kind }) => kind === 'class');
  if (call?.type !== 'call_expression' || !isTopLevel) return undefined;
  return childrenOf(node.parent).at(-1)?.equals(node) ? holderOf(call) : undefined;
}

/** The class of a member, or the one that `Name.prototype.member = …` adds to. */
function ownerOf(member: Node, builder: OutlineBuilder): ClassDefinition | undefined {
  const [parent] = builder.enclosing;
  if (MEMBER_LIST.test(member.parent?.type ?? ''))
    return parent?.kind === 'class' ? parent : undefined;
  const prototype = field(field(member, 'left'), 'object');
  const name = /^(\w+)\.prototype$/.exec(prototype?.text ?? '')?.[1];
  if (!prototype || !name) return undefined;
  const known = builder.outline.definitions.find(
    (definition): definition is ClassDefinition =>
      definition.kind === 'class' && definition.name === name,
  );
  return known ?? builder.addClass(field(prototype, 'property') ?? prototype, name);
}

/** The compiler points at a definition's name, or at the `export default` before it. */
function declareNamed(
  node: Node,
  name: Node | undefined,
  definition: Definition,
  builder: OutlineBuilder,
): void {
  builder.declareAt(name, definition);
  if (name && node.type.endsWith('_declaration') && !isTypeOnly(definition))
    builder.bind(name, { kind: 'definition', definition });
  if (node.parent?.type === 'export_statement') builder.declareAt(node.parent, definition);
}

function readParameter(node: Node, definition: FunctionDefinition, builder: OutlineBuilder): void {
  const pattern = field(node, 'pattern') ?? node;
  if (pattern.type === 'this') return;
  const type = readAnnotation(field(node, 'type'), builder);
  const fallback = builder.read(field(node, 'value'));
  const isNamed = /^(identifier|assignment_pattern)$/.test(pattern.type);
  const named = isNamed ? declare(pattern, fallback, builder, type) : undefined;
  const variable = named ?? builder.addVariable(pattern, fallback, type);
  variable.parameterOf = definition;
  variable.decorators = readDecorators(node, builder);
  definition.parameters.push(variable);
  const value: Expression = { kind: 'variable', variable };
  if (!isNamed) declare(pattern, value, builder);
  const isField = hasKeyword(node, 'accessibility_modifier') || hasKeyword(node, 'readonly');
  if (isField && definition.owner) builder.addField(definition.owner, variable.name, value);
}

export function readFunction(node: Node, builder: OutlineBuilder): Expression {
  const holder = holderOf(node) ?? wrappedHolderOf(node, builder);
  const ownName = field(node, 'name');
  const name = nameIn(holder) ?? ownName;
  const body = field(node, 'body');
  const owner = ownerOf(holder ?? node, builder);
  const promises = /^:\s*Promise</.test(field(node, 'return_type')?.text ?? '');
  const decorators = readDecorators(node, builder);
  const definition = builder.addFunction(node, textOf(name), {
    owner,
    async: hasKeyword(node, 'async') || (!body && promises),
    abstract: !body,
    arrow: node.type === 'arrow_function',
    static: hasKeyword(holder ?? node, 'static'),
    getter: hasKeyword(node, 'get') || hasKeyword(node, 'set'),
  });
  declareNamed(node, name, definition, builder);
  builder.declareAt(ownName, definition);
  definition.decorators = decorators;
  if (owner && !definition.within.includes(owner.name) && owner.name)
    definition.within.push(owner.name);
  if (owner && definition.name === 'constructor') owner.constructors = [definition];
  else owner?.[hasKeyword(node, 'set') ? 'setters' : 'methods'].set(definition.name, definition);

  builder.inside(definition, () => {
    const single = field(node, 'parameter');
    for (const parameter of single ? [single] : childrenOf(field(node, 'parameters'))) {
      readParameter(parameter, definition, builder);
    }
    const list = childrenOf(field(node, 'parameters'));
    const isOpen = list.some((one) => field(one, 'pattern')?.type === 'rest_pattern');
    if (/\.[cm]?tsx?$/.test(definition.file) && !isOpen)
      definition.mostArguments = definition.parameters.length;
    builder.addReturn(builder.read(body));
  });
  return { kind: 'definition', definition };
}

function readBases(node: Node, builder: OutlineBuilder): Expression[] {
  if (/^(class_heritage|extends_clause|implements_clause|extends_type_clause)$/.test(node.type)) {
    return childrenOf(node).flatMap((base) => readBases(base, builder));
  }
  return [node.type.includes('type') ? readAnnotation(node, builder) : builder.read(node)];
}

/** It stands within `declare module` or `declare global`. */
function isAmbient({ parent }: Node): boolean {
  return parent !== null && (parent.type === 'ambient_declaration' || isAmbient(parent));
}

/** A class or an interface. */
export function readClass(node: Node, builder: OutlineBuilder): Expression {
  const name = field(node, 'name') ?? nameIn(holderOf(node));
  const definition = builder.addClass(node, textOf(name));
  definition.typeOnly = /^(interface|type_alias)_declaration$/.test(node.type);
  definition.augments = definition.typeOnly && isAmbient(node);
  declareNamed(node, name, definition, builder);
  definition.decorators = readDecorators(node, builder);
  const heritage = childrenOf(node).filter(({ type }) => /heritage|extends/.test(type));
  definition.bases = heritage.flatMap((clause) => readBases(clause, builder));
  builder.inside(definition, () => builder.read(field(node, 'body') ?? field(node, 'value')));
  return { kind: 'definition', definition };
}

export function readField(node: Node, builder: OutlineBuilder): Expression {
  const [owner] = builder.enclosing;
  const name = nameIn(node);
  if (!name || owner?.kind !== 'class') return UNKNOWN;
  const readValue = (): Expression => builder.read(field(node, 'value'));
  // A static field is set when the class is defined, not when it is called.
  const value = hasKeyword(node, 'static') ? builder.aside(readValue) : readValue();
  const variable = builder.addVariable(name, value, readAnnotation(field(node, 'type'), builder));
  variable.fieldOf = owner;
  variable.decorators = readDecorators(node, builder);
  builder.addField(owner, textOf(name), { kind: 'variable', variable });
  builder.addBinding(textOf(name), value);
  return value;
}

/** An object literal is the one instance of a class of its own, and a table of its values. */
export function readObject(node: Node, builder: OutlineBuilder): Expression {
  const [outer] = builder.enclosing;
  const definition = builder.addClass(node, textOf(nameIn(holderOf(node))));
  definition.literal = true;
  definition.items = builder.inside(definition, () =>
    childrenOf(node).map((member) => {
      const value = builder.read(member);
      if (member.type === 'spread_element') definition.bases.push(value);
      const isShorthand = member.type === 'shorthand_property_identifier';
      const name = isShorthand ? member.text : textOf(nameIn(member));
      if (isShorthand) builder.addField(definition, name, value);
      builder.outline.members.push({
        file: definition.file,
        offset: member.startIndex,
        name,
        value,
      });
      return member.type === 'spread_element' ? elementOf(value) : value;
    }),
  );
  outer?.steps.push(...definition.steps.splice(0));
  return { kind: 'instance', of: { kind: 'definition', definition } };
}

export function readThis(builder: OutlineBuilder, kind: 'self' | 'super'): Expression {
  for (const definition of builder.enclosing) {
    const isClass = definition.kind === 'class';
    const owner = isClass ? definition : definition.owner;
    // In a literal's values and arrow functions, `this` is still that of the code around it.
    const isMethod = !isClass && !definition.arrow;
    if (owner && (isMethod || !owner.literal)) return { kind, owner };
  }
  return UNKNOWN;
}
