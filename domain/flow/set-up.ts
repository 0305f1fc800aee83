// A helper or a plugin may serve many routes. Its hooks see what it was handed for this one.
import type { Feature } from './feature.js';
import type { Names } from './names.js';
import type { Call, ClassDefinition, Expression, Reference, SetUp } from './outline.js';
import { isListed, type Scope, type Value } from './values.js';

const EMPTY_OBJECT: ClassDefinition = {
  ...{ kind: 'class', literal: true, file: '', offset: 0, line: 0, name: '' },
  ...{ within: [], steps: [], decorators: [], bases: [], constructors: [] },
  ...{ methods: new Map(), setters: new Map(), fields: new Map() },
};

/** Unlike an argument that is not known, it starts no search among the function's other callers. */
const LEFT_OUT: Expression = {
  kind: 'instance',
  of: { kind: 'definition', definition: EMPTY_OBJECT },
};

/** The call that runs `callee` when the server starts, if that is the project's own function. */
export function setUpBy(
  call: Call,
  callee: Expression,
  given: (Expression | undefined)[],
  names: Names,
): SetUp[] {
  const definition = names.definitionOf(callee);
  if (definition?.kind !== 'function') return [];
  const all = definition.parameters.map(({ values }, index) => ({
    value: given[index] ?? values[0] ?? LEFT_OUT,
  }));
  return [{ definition, call: { ...call, callee, arguments: all } }];
}

function lacks(object: Value, name: string): boolean {
  if (!isListed(object) || object.nesting > 0 || object.definition.kind !== 'class') return false;
  const { literal, bases, methods, fields } = object.definition;
  return literal === true && bases.length === 0 && !methods.has(name) && !fields.has(name);
}

/** Whether it reads an option that the object literals of this very call do not have, nor get later. */
export function isLeftOut({ name, receiver }: Reference, scope: Scope, feature: Feature): boolean {
  if (feature.assignmentsTo(name).some(({ target }) => target.receiver)) return false;
  const holder = feature.names.onlyValueOf(receiver);
  const given = holder.kind === 'variable' ? (scope.arguments.get(holder.variable) ?? []) : [];
  return given.length > 0 && given.every((object) => lacks(object, name));
}
