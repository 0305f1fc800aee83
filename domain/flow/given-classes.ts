// Objects of one class can differ by the classes that they were made with, as in `Repository(User)`.
import type { Feature } from './feature.js';
import type { Lineages } from './lineage.js';
import {
  argumentOf,
  receiverOf,
  type Call,
  type ClassDefinition,
  type Variable,
} from './outline.js';
import { isListed, valueOf, type Scope, type Value } from './values.js';

const MAX_UNTOLD_CLASSES = 2;

type Given = Scope['arguments'];

function isClass(value: Value): boolean {
  return isListed(value) && value.kind === 'definition' && value.definition.kind === 'class';
}

/** The constructors' parameters among these arguments that hold classes. */
export function givenClassesIn(all: Given): Given | undefined {
  const given = [...all].filter(
    ([{ parameterOf }, values]) =>
      parameterOf?.owner?.constructors.includes(parameterOf) &&
      values.length > 0 &&
      values.every(isClass),
  );
  return given.length > 0 ? new Map(given) : undefined;
}

/** Whether these values of a parameter are too many classes to say anything about one object. */
export function isTooWide(parameter: Variable, values: Value[]): boolean {
  return values.length > MAX_UNTOLD_CLASSES && !!givenClassesIn(new Map([[parameter, values]]));
}

/** The classes that this call hands to the constructor, and that to those of its bases. */
export async function classesGivenBy(
  call: Call,
  made: ClassDefinition,
  outer: Given,
  knowledge: { feature: Feature; lineages: Lineages },
  passed = new Set<ClassDefinition>(),
): Promise<Given> {
  const { feature, lineages } = knowledge;
  const owner = await lineages.constructorClass(made);
  const parameters = passed.has(owner) ? [] : owner.constructors.flatMap((one) => one.parameters);
  const given = new Map(
    parameters.flatMap((parameter) => {
      const position = parameter.parameterOf?.parameters.indexOf(parameter);
      const value = feature.names.onlyValueOf(argumentOf(call, parameter.name, position));
      const own = value.kind === 'definition' ? [valueOf(value.definition)] : [];
      const values = value.kind === 'variable' ? (outer.get(value.variable) ?? []) : own;
      return values.length > 0 && values.every(isClass) ? [[parameter, values] as const] : [];
    }),
  );
  const base = (await lineages.of(owner)).classes[1];
  const onward = owner.constructors
    .flatMap(({ steps }) => steps)
    .find(
      (step): step is Call =>
        step.kind === 'call' && (receiverOf(step) ?? step.callee).kind === 'super',
    );
  if (!base || !onward || given.size === 0) return given;
  const inherited = await classesGivenBy(onward, base, given, knowledge, passed.add(owner));
  return new Map([...given, ...inherited]);
}
