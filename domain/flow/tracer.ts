import type { Feature } from './feature.js';
import type {
  Call,
  ClassDefinition,
  Definition,
  Expression,
  FunctionDefinition,
  Reference,
  Variable,
} from './outline.js';
import {
  BUILTIN,
  callablesIn,
  classesIn,
  distinct,
  FOREIGN,
  instanceOf,
  isListed,
  nested,
  NO_SCOPE,
  placeKey,
  valueOf,
  type Listed,
  type Scope,
  type Value,
} from './values.js';

/** Bounds the work for one question, so that the time grows with the code and no faster. */
const STEPS_PER_QUESTION = 400;

/** What all questions about one feature share. */
export interface Knowledge {
  feature: Feature;
  /** What each parameter was handed by any call seen so far. */
  passed: Map<Variable, Value[]>;
  lineages: Map<ClassDefinition, Lineage>;
}

/** A class and its listed ancestors, in the order in which members are looked up. */
export interface Lineage {
  classes: ClassDefinition[];
  hasForeignBase: boolean;
}

/** One after the other, so that the checker gets its questions in the same order every time. */
async function gather<Item>(
  items: Iterable<Item>,
  trace: (item: Item) => Promise<Value[]>,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const item of items) values.push(...(await trace(item)));
  return distinct(values);
}

/**
 * Answers one question: what may this expression be? The type checker says where each name is
 * declared. Where that is a variable, a parameter or a method that subclasses replace, the tracer
 * follows the values that the listed code assigns, passes and returns.
 */
export class Tracer {
  private stepsLeft = STEPS_PER_QUESTION;
  private readonly inProgress = new Set<Expression>();
  private readonly feature: Feature;

  constructor(private readonly knowledge: Knowledge) {
    this.feature = knowledge.feature;
  }

  async trace(expression: Expression, scope: Scope): Promise<Value[]> {
    if (this.inProgress.has(expression) || this.stepsLeft-- <= 0) return [];
    this.inProgress.add(expression);
    const values = await this.evaluate(expression, scope);
    this.inProgress.delete(expression);
    return values;
  }

  /** What runs when these values are called. */
  async targetsAmong(values: Value[]): Promise<Listed[]> {
    const instances = classesIn(values.filter((value) => value.kind === 'instance'));
    const called = await gather(instances, (owner) => this.member(owner, '__call__'));
    return callablesIn([...values, ...called]);
  }

  /** The scope in which `target` runs when it is called like this. */
  async bind(call: Call, target: Listed, scope: Scope): Promise<Scope> {
    const { definition } = target;
    const isClass = definition.kind === 'class';
    const receivers = isClass
      ? (await this.constructorClass(definition)).constructors
      : [definition];
    const bound = new Map<Variable, Value[]>();
    for (const { parameters } of receivers) {
      for (const parameter of parameters) bound.set(parameter, []);
      for (const [index, { keyword, value }] of call.arguments.entries()) {
        const parameter = keyword
          ? parameters.find(({ name }) => name === keyword)
          : parameters[index];
        if (!parameter) continue;
        const values = (await this.trace(value, scope)).filter((found) => found !== BUILTIN);
        bound.set(parameter, values);
        const { passed } = this.knowledge;
        passed.set(parameter, distinct([...(passed.get(parameter) ?? []), ...values]));
      }
    }
    return { self: target.self ?? (isClass ? definition : undefined), arguments: bound };
  }

  /** The nearest class in the lineage that has something to run when it is constructed. */
  async constructorClass(definition: ClassDefinition): Promise<ClassDefinition> {
    const { classes } = await this.lineage(definition);
    return classes.find(({ constructors }) => constructors.length > 0) ?? definition;
  }

  private async evaluate(expression: Expression, scope: Scope): Promise<Value[]> {
    switch (expression.kind) {
      case 'reference':
        return this.reference(expression, scope);
      case 'definition':
        return [valueOf(expression.definition)];
      case 'variable':
        return this.variable(expression.variable, scope);
      case 'foreign':
        return [FOREIGN];
      case 'self':
        return [instanceOf(await this.selfClass(expression.owner, scope))];
      case 'super': {
        const self = await this.selfClass(expression.owner, scope);
        const parent = (await this.lineage(expression.owner)).classes[1];
        return parent ? [valueOf(parent, self)] : [FOREIGN];
      }
      case 'result':
        return this.result(expression.call, scope);
      case 'either':
        return gather(expression.options, (option) => this.trace(option, scope));
      case 'collection':
      case 'element':
        return nested(
          await this.trace(expression.of, scope),
          expression.kind === 'element' ? -1 : 1,
        );
      case 'class':
        return classesIn(await this.trace(expression.of, scope)).map((owner) => valueOf(owner));
      case 'instance': {
        const types = await this.trace(expression.of, scope);
        return [...classesIn(types).map(instanceOf), ...types.filter((type) => type === FOREIGN)];
      }
    }
  }

  private async reference(reference: Reference, scope: Scope): Promise<Value[]> {
    const { declarations, outside } = await this.feature.ask(reference);
    if (declarations.length === 0 && outside) return [BUILTIN];
    const definitions = declarations.filter((declared) => declared.kind !== 'variable');
    // In `const { save } = store`, the checker takes the member for the variable that it declares.
    const variables = declarations
      .filter((declared) => declared.kind === 'variable')
      .filter((variable) => placeKey(variable) !== placeKey(reference));
    const values = await gather(variables, (variable) => this.variable(variable, scope));
    if (definitions.length > 0) {
      const chosen = await gather(withBodiesFirst(definitions), (definition) =>
        this.dispatch(definition, reference, scope),
      );
      return distinct([...chosen, ...values.filter(isListed)]);
    }
    if (values.length > 0) return values;
    if (variables.length > 0 && !reference.receiver) return [];
    return this.reexport(reference) ?? this.undeclared(reference, scope, variables.length > 0);
  }

  /** The checker names a method of the declared type; the object's own class may replace it. */
  private async dispatch(
    declared: Definition,
    { receiver }: Reference,
    scope: Scope,
  ): Promise<Value[]> {
    if (declared.kind === 'class' || !declared.owner || !receiver) return [valueOf(declared)];
    const { name, owner } = declared;
    const actual = await gather(classesIn(await this.trace(receiver, scope)), async (type) => {
      if (!declared.abstract && !(await this.descends(type, owner))) return [];
      const self = await this.selfClass(type, receiver.kind === 'super' ? scope : NO_SCOPE);
      return receiver.kind === 'super' ? this.read(declared, self) : this.member(type, name);
    });
    const concrete = actual.filter((value) => !isAbstract(value));
    if (concrete.length > 0) return concrete;
    const only = declared.abstract ? await this.onlyImplementation(name, owner) : undefined;
    return this.read(only ?? declared);
  }

  private async onlyImplementation(
    name: string,
    owner: ClassDefinition,
  ): Promise<FunctionDefinition | undefined> {
    const all = this.feature.implementationsOf(name);
    const heirs: FunctionDefinition[] = [];
    for (const method of all) {
      if (method.owner && (await this.descends(method.owner, owner))) heirs.push(method);
    }
    if (heirs.length > 0) return heirs.length === 1 ? heirs[0] : undefined;
    return this.onlyMethod(name);
  }

  private onlyMethod(name: string): FunctionDefinition | undefined {
    const [method, ...others] = this.feature.implementationsOf(name);
    return others.length > 0 || this.feature.builtinMethods.has(name) ? undefined : method;
  }

  /** A name imported through a package's index file that is not listed. */
  private reexport({ file, name, receiver }: Reference): Value[] | undefined {
    const root = receiver ?? { kind: 'reference', name };
    if (root.kind !== 'reference' || 'receiver' in root) return undefined;
    const imported = this.feature.importOf(file, root.name);
    if (!imported) return undefined;
    const folder =
      receiver && imported.name ? `${imported.module}/${imported.name}` : imported.module;
    const [only, ...others] = this.feature.exportsBelow(
      folder,
      receiver ? name : (imported.name ?? name),
    );
    return only && others.length === 0 ? [valueOf(only)] : undefined;
  }

  /** The checker has no answer, or only a field's declaration. */
  private async undeclared(
    { name, receiver }: Reference,
    scope: Scope,
    isField: boolean,
  ): Promise<Value[]> {
    if (!receiver) return [FOREIGN];
    const receivers = await this.trace(receiver, scope);
    const members = await gather(classesIn(receivers), (owner) => this.member(owner, name));
    if (members.length > 0) return members;
    if (receivers.some((value) => !isListed(value))) return [FOREIGN];
    const only = isField ? undefined : this.onlyMethod(name);
    return only ? this.read(only) : [];
  }

  private async member(self: ClassDefinition, name: string): Promise<Value[]> {
    const { classes, hasForeignBase } = await this.lineage(self);
    for (const { methods, fields } of classes) {
      const method = methods.get(name);
      if (method) return this.read(method, self);
      const scope = { ...NO_SCOPE, self };
      const values = await gather(fields.get(name) ?? [], (value) => this.trace(value, scope));
      if (values.length > 0) return values;
    }
    return hasForeignBase ? [FOREIGN] : [];
  }

  private async read(method: FunctionDefinition, self?: ClassDefinition): Promise<Value[]> {
    if (!method.getter) return [valueOf(method, self)];
    return gather(method.returns, (value) => this.trace(value, { ...NO_SCOPE, self }));
  }

  private async variable(variable: Variable, scope: Scope): Promise<Value[]> {
    const sources = [...variable.values];
    for (const { target, value } of this.feature.assignmentsTo(variable.name)) {
      if (!target.receiver && target.file !== variable.file) continue;
      if (this.stepsLeft-- <= 0) break;
      if ((await this.feature.ask(target)).declarations.includes(variable)) sources.push(value);
    }
    const passed = scope.arguments.get(variable) ?? this.knowledge.passed.get(variable) ?? [];
    const values = [...passed, ...(await gather(sources, (source) => this.trace(source, scope)))];
    if (values.some(isListed) || !variable.type) return values;
    const typed = await this.trace({ kind: 'instance', of: variable.type }, scope);
    return typed.length > 0 ? typed : values;
  }

  private async result(call: Call, scope: Scope): Promise<Value[]> {
    const callees = await this.trace(call.callee, scope);
    const results = await gather(await this.targetsAmong(callees), async (target) => {
      const { definition } = target;
      if (definition.kind === 'class') return [instanceOf(definition)];
      if (definition.returns.length === 0) return [];
      const inner = await this.bind(call, target, scope);
      return gather(definition.returns, (value) => this.trace(value, inner));
    });
    const isForeign = callees.includes(FOREIGN) && !call.hasTypeArguments;
    return isForeign ? [...results, FOREIGN] : results;
  }

  private async selfClass(owner: ClassDefinition, { self }: Scope): Promise<ClassDefinition> {
    return self && (await this.descends(self, owner)) ? self : owner;
  }

  private async descends(heir: ClassDefinition, ancestor: ClassDefinition): Promise<boolean> {
    return (await this.lineage(heir)).classes.includes(ancestor);
  }

  private async lineage(definition: ClassDefinition): Promise<Lineage> {
    const known = this.knowledge.lineages.get(definition);
    if (known) return known;
    // Stored before it is complete, so that a class that inherits from itself ends.
    const lineage = { classes: [definition], hasForeignBase: false };
    this.knowledge.lineages.set(definition, lineage);
    const tracer = new Tracer(this.knowledge);
    const bases = await gather(definition.bases, (base) => tracer.trace(base, NO_SCOPE));
    const parents: Lineage[] = [];
    for (const base of classesIn(bases)) parents.push(await this.lineage(base));
    // An ancestor that two parents share comes after both of them.
    const ancestors = new Set(parents.flatMap(({ classes }) => classes).reverse());
    lineage.classes = [...new Set([definition, ...[...ancestors].reverse()])];
    lineage.hasForeignBase =
      bases.includes(FOREIGN) || parents.some((parent) => parent.hasForeignBase);
    return lineage;
  }
}

function isAbstract(value: Value): boolean {
  return isListed(value) && value.definition.kind === 'function' && value.definition.abstract;
}

/** Overloads are signatures beside one implementation, which is the one that runs. */
function withBodiesFirst(definitions: Definition[]): Definition[] {
  const concrete = definitions.filter((definition) => !isAbstract(valueOf(definition)));
  return concrete.length > 0 ? concrete : definitions.slice(0, 1);
}
