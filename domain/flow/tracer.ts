import type { Feature } from './feature.js';
import { modelFetchedBy, queryObjectOf } from './frameworks/models.js';
import { classesGivenBy, givenClassesIn, isTooWide } from './given-classes.js';
import { Guesses, isHanded } from './guesses.js';
import type { Lineages } from './lineage.js';
import { isBound } from './names.js';
import {
  argumentOf,
  itemsOf,
  lastName,
  type Call,
  type ClassDefinition,
  type Declaration,
  type Definition,
  type Expression,
  type FunctionDefinition,
  type Reference,
  type Variable,
} from './outline.js';
import type { RequestFields } from './request-fields.js';
import { isLeftOut } from './set-up.js';
import {
  BUILTIN,
  callablesIn,
  classesIn,
  closureOf,
  distinct,
  DOUBTFUL,
  FOREIGN,
  gather,
  HANDED,
  instanceOf,
  isAbstract,
  isConcrete,
  isForeign,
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
const STEPS_PER_SEARCH = 4000;

const PLAIN_TYPE = /^(str|bytes|int|float|bool)$/;

/** Flask-Login's stand-in for one of the project's own objects. */
const PROXY_NAME = 'current_user';

/** What all questions about one feature share. */
export interface Knowledge {
  feature: Feature;
  /** What each parameter was handed by any call seen so far. */
  passed: Map<Variable, Value[]>;
  lineages: Lineages;
  requestFields: RequestFields;
}

/** Looks beyond the flow, at all the code that was read. */
export interface Search {
  /** What the callers of its function hand to this parameter. */
  argumentsFor(parameter: Variable): Promise<Value[]>;
  /** What stands in for this abstract method, or this member of a type. */
  implementationsOf(declared: Declaration): Promise<Value[]>;
}

/**
 * Answers one question: what may this expression be? The type checker says where each name is
 * declared. Where that is a variable, a parameter or a method that subclasses replace, the tracer
 * follows the values that the code assigns, passes and returns.
 */
export class Tracer {
  private stepsLeft: number;
  private readonly inProgress = new Set<Expression>();
  private readonly feature: Feature;
  private readonly lineages: Lineages;
  private readonly guesses: Guesses;

  constructor(
    private readonly knowledge: Knowledge,
    private readonly search?: Search,
  ) {
    this.feature = knowledge.feature;
    this.lineages = knowledge.lineages;
    this.guesses = new Guesses(this.feature, this.lineages);
    this.stepsLeft = search ? STEPS_PER_SEARCH : STEPS_PER_QUESTION;
  }

  /** If so, its answers may lack some values. */
  get isExhausted(): boolean {
    return this.stepsLeft < 0;
  }

  async trace(expression: Expression, scope: Scope): Promise<Value[]> {
    this.feature.keepTime();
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
  async bind(
    call: Call,
    target: Listed,
    scope: Scope,
    tracerForArgument = (): Tracer => this,
  ): Promise<Scope> {
    const { definition } = target;
    const isClass = definition.kind === 'class';
    const receivers = isClass
      ? (await this.lineages.constructorClass(definition)).constructors
      : [definition];
    const bound = new Map<Variable, Value[]>(target.captured);
    for (const { parameters } of receivers) {
      for (const parameter of parameters) bound.set(parameter, []);
      for (const [index, { keyword, value }] of call.arguments.entries()) {
        const parameter = keyword
          ? parameters.find(({ name }) => name === keyword)
          : parameters[index];
        if (!parameter) continue;
        const traced = await tracerForArgument().trace(value, scope);
        const values = traced.filter((found) => found !== BUILTIN);
        bound.set(parameter, values);
        const { passed } = this.knowledge;
        passed.set(parameter, distinct([...(passed.get(parameter) ?? []), ...values]));
      }
    }
    return { self: target.self ?? (isClass ? definition : undefined), arguments: bound };
  }

  private async evaluate(expression: Expression, scope: Scope): Promise<Value[]> {
    switch (expression.kind) {
      case 'reference': {
        const query = queryObjectOf(expression, this.feature.names);
        return query ? this.trace(query, NO_SCOPE) : this.reference(expression, scope);
      }
      case 'definition':
        return [closureOf(expression.definition, scope)];
      case 'variable':
        return this.variable(expression.variable, scope);
      case 'text':
        return [];
      case 'import':
        return [FOREIGN];
      case 'foreign':
        return [HANDED];
      case 'member': {
        const owners = classesIn(await this.trace(expression.of, scope));
        return gather(owners, (owner) => this.member(owner, expression.name));
      }
      case 'self': {
        const self = await this.selfClass(expression.owner, scope);
        return [{ ...instanceOf(self), captured: givenClassesIn(scope.arguments) }];
      }
      case 'super': {
        const self = await this.selfClass(expression.owner, scope);
        const parent = (await this.lineages.of(expression.owner)).classes[1];
        const captured = givenClassesIn(scope.arguments);
        return parent ? [{ ...valueOf(parent, self), captured }] : [FOREIGN];
      }
      case 'result': {
        const { call, orElse } = expression;
        const results = await this.result(call, scope);
        return orElse
          ? distinct([...results, ...(await this.taken(call, orElse, scope))])
          : results;
      }
      case 'either':
        return gather(expression.options, (option) => this.trace(option, scope));
      case 'collection':
        return nested(await this.trace(expression.of, scope), 1);
      case 'element': {
        const { of, key, entry } = expression;
        const fixed = entry === undefined ? undefined : (await this.entriesOf(of))?.get(entry);
        if (fixed) return this.trace(fixed, scope);
        return this.element(await this.trace(of, scope), key, scope);
      }
      case 'class':
        return classesIn(await this.trace(expression.of, scope)).map((owner) => valueOf(owner));
      case 'instance': {
        const { of } = expression;
        if (of.kind === 'collection')
          return nested(await this.trace({ kind: 'instance', of: of.of }, scope), 1);
        const types = await this.trace(of, scope);
        // An ORM finds a class that is named in quotes, even if the file does not import it.
        const outside = of.kind === 'reference' && !of.receiver && !isBound(of) ? HANDED : FOREIGN;
        return [...classesIn(types).map(instanceOf), ...(types.some(isForeign) ? [outside] : [])];
      }
    }
  }

  /** Of a dictionary that is written in place, or is the only value that its name ever gets. */
  private async entriesOf(table: Expression): Promise<ReadonlyMap<string, Expression> | undefined> {
    if (table.kind === 'collection') return table.entries;
    if (table.kind !== 'reference' || this.feature.assignmentsTo(table.name).length > 0)
      return undefined;
    const [only, ...others] = (await this.feature.ask(table)).declarations;
    if (only?.kind !== 'variable' || others.length > 0 || only.parameterOf || only.fieldOf)
      return undefined;
    const [value] = only.values;
    return value?.kind === 'collection' ? value.entries : undefined;
  }

  /** What the call gives if it is a collection's. An object with a `get` of its own is no table. */
  private async taken(call: Call, value: Expression, scope: Scope): Promise<Value[]> {
    if (value.kind !== 'element') return this.trace(value, scope);
    const name = lastName(call.callee);
    const tables = (await this.trace(value.of, scope)).filter(
      (one) =>
        !classesIn([one]).some(({ methods, fields }) => methods.has(name) || fields.has(name)),
    );
    return this.element(tables, value.key, scope);
  }

  private async element(
    tables: Value[],
    key: Expression | undefined,
    scope: Scope,
  ): Promise<Value[]> {
    const owners = classesIn(tables);
    const name = this.feature.names.memberNamedBy(key);
    const members = await (name === undefined
      ? gather(
          owners.flatMap(({ items }) => items ?? []),
          (item) => this.trace(item, scope),
        )
      : gather(owners, (owner) => this.member(owner, name)));
    // A symbol names one member. It picks nothing out of a table.
    const isSymbol = name !== undefined && key?.kind !== 'text';
    return isSymbol && owners.length > 0 ? members : [...nested(tables, -1), ...members];
  }

  private async reference(reference: Reference, scope: Scope): Promise<Value[]> {
    if (reference.receiver && !this.feature.knows(reference.name)) {
      return [(await this.trace(reference.receiver, scope)).some(isForeign) ? HANDED : BUILTIN];
    }
    const { declarations, outside } = await this.feature.ask(reference);
    if (declarations.length === 0 && outside) return [BUILTIN];
    if (isLeftOut(reference, scope, this.feature)) return [];
    const definitions = declarations.filter((declared) => declared.kind !== 'variable');
    const made = definitions.length > 0 ? await this.madeByCall(reference, scope) : [];
    if (made.length > 0) return made;
    // In `const { save } = store`, the checker takes the member for the variable that it declares.
    const variables = declarations
      .filter((declared) => declared.kind === 'variable')
      .filter((variable) => placeKey(variable) !== placeKey(reference))
      .filter((variable) => !isMadeFrom(variable, reference));
    const values = await this.heldBy(variables, scope);
    if (definitions.length > 0) {
      const chosen = await gather(withBodiesFirst(definitions), (definition) =>
        this.dispatch(definition, reference, scope),
      );
      return distinct([...chosen, ...values.filter(isListed)]);
    }
    if (this.search && reference.receiver && !values.some(isConcrete)) {
      const found = await this.searchMember(reference, variables, scope);
      if (found.length > 0) return found;
    }
    if (values.length > 0) return values;
    if (variables.length > 0 && !reference.receiver) return [];
    const [only, ...others] = this.feature.reexportsAs(reference);
    if (only && others.length === 0) return [valueOf(only)];
    return this.undeclared(reference, scope, variables.length > 0);
  }

  /** A line such as `store: Store` counts only if another line leaves the name's object unknown. */
  private async heldBy(variables: Variable[], scope: Scope): Promise<Value[]> {
    const trace = (some: Variable[]): Promise<Value[]> =>
      gather(some, (variable) => this.variable(variable, scope));
    const bare = variables.filter(
      ({ type, values, parameterOf, fieldOf }) =>
        type && !values.length && !parameterOf && !fieldOf,
    );
    const held = await trace(variables.filter((variable) => !bare.includes(variable)));
    const isKnown = held.some(isListed) && !held.some(isForeign);
    return isKnown ? held : distinct([...held, ...(await trace(bare))]);
  }

  /** For `save = wrap(…)`, the checker names a function, but not what `wrap` was handed. */
  private async madeByCall(reference: Reference, scope: Scope): Promise<Listed[]> {
    const source = this.feature.names.resolve(reference);
    return source.kind === 'result' ? callablesIn(await this.trace(source, scope)) : [];
  }

  /** A field that only its type declares: first the object's own, then any that fills the type. */
  private async searchMember(
    reference: Reference,
    fields: Variable[],
    scope: Scope,
  ): Promise<Value[]> {
    const own = (await this.undeclared(reference, scope, true)).filter(isConcrete);
    if (own.length > 0) return own;
    return gather(fields, async (field) => (await this.search?.implementationsOf(field)) ?? []);
  }

  /** The checker names a method of the declared type; the object's own class may replace it. */
  private async dispatch(
    declared: Definition,
    { receiver }: Reference,
    scope: Scope,
  ): Promise<Value[]> {
    const isNested = !receiver && declared.within.length > 0;
    if (declared.kind === 'class' || !declared.owner || !receiver)
      return [closureOf(declared, isNested ? scope : NO_SCOPE)];
    const { name, owner } = declared;
    const actual = await membersOf(await this.trace(receiver, scope), async (type) => {
      if (!declared.abstract && !(await this.lineages.descends(type, owner))) return [];
      const self = await this.selfClass(type, receiver.kind === 'super' ? scope : NO_SCOPE);
      if (receiver.kind === 'super') return this.read(declared, self);
      return (await this.member(type, name)).map((found) => withoutNamesake(found, declared));
    });
    const concrete = actual.filter((value) => !isAbstract(value));
    if (concrete.length > 0) return concrete;
    return declared.abstract ? this.implementationsOf(declared, owner) : this.read(declared);
  }

  /** What runs in the place of an abstract method. It stands for itself if that is not known. */
  private async implementationsOf(
    method: FunctionDefinition,
    owner: ClassDefinition,
  ): Promise<Value[]> {
    const all = (await this.search?.implementationsOf(method)) ?? [];
    if (all.length > 0) return all;
    return this.read((await this.guesses.implementation(method.name, owner)) ?? method);
  }

  /** The checker has no answer for a name that stands alone. */
  private async undeclaredName(reference: Reference): Promise<Value[]> {
    if (reference.name === PROXY_NAME) return [HANDED];
    // The checker does not see the `else` of `if TYPE_CHECKING`.
    const found = this.feature.names.resolve(reference);
    const isOwn = found.kind === 'definition' || found.kind === 'result';
    return isOwn ? this.trace(found, NO_SCOPE) : [FOREIGN];
  }

  /** The checker has no answer, or only a field's declaration. */
  private async undeclared(reference: Reference, scope: Scope, isField: boolean): Promise<Value[]> {
    const { name, receiver } = reference;
    const { names } = this.feature;
    if (!receiver) return this.undeclaredName(reference);
    // The checker does not know the module that `import_module('name')` gives.
    const loaded = names.resolve(receiver).kind === 'import' && names.definitionOf(reference);
    if (loaded) return [valueOf(loaded)];
    const objects = await this.trace(receiver, scope);
    const members = await membersOf(objects, (owner) => this.member(owner, name));
    const [only, ...others] = callablesIn(members).map(({ definition }) => definition);
    if (only?.kind === 'function' && only.owner?.typeOnly && others.length === 0)
      return this.implementationsOf(only, only.owner);
    if (members.some(isListed)) return members;
    const added = await this.addedToFramework(reference);
    return added ?? (members.length > 0 ? members : this.byName(reference, objects, isField));
  }

  /** What the project puts on a framework's object: in this flow, at the start, or by its type. */
  private async addedToFramework(reference: Reference): Promise<Value[] | undefined> {
    const { name, receiver } = reference;
    const { feature, requestFields } = this.knowledge;
    const traceAll = (all: Expression[]): Promise<Value[]> =>
      gather(all, (value) => this.trace(value, NO_SCOPE));
    const written = await gather(requestFields.writtenTo(reference), ({ value, scope }) =>
      this.trace(value, scope),
    );
    if (written.some(isListed)) return written;
    const attached = feature.builtinMethods.has(name) ? [] : feature.attachedAs(name, receiver);
    const values = await traceAll(attached);
    if (values.some(isListed)) return values;
    const declared = await traceAll(requestFields.declaredAs(reference));
    if (declared.some(isListed)) return declared;
    return attached.length > 0 ? values : undefined;
  }

  /** None of these objects is known to have the member. */
  private async byName(reference: Reference, objects: Value[], isField: boolean): Promise<Value[]> {
    const outside = this.guesses.outsideMember(reference, objects);
    const only = outside
      ? objects.some(isHanded) && (await this.guesses.methodOfHanded(reference))
      : !isField && this.guesses.method(reference);
    if (only) return this.read(only);
    return outside ? [outside] : [];
  }

  private async member(self: ClassDefinition, name: string): Promise<Value[]> {
    const { classes, hasForeignBase } = await this.lineages.of(self);
    for (const { methods, fields } of classes) {
      const method = methods.get(name);
      if (method) return this.read(method, self);
      const scope = { ...NO_SCOPE, self };
      const values = await gather(fields.get(name) ?? [], (value) => this.trace(value, scope));
      if (values.length > 0) return values;
    }
    return hasForeignBase ? [HANDED] : this.assignedFromOutside(self, name);
  }

  /** What `thing.name = value` gives, where only tracing shows that `thing` is such an object. */
  private async assignedFromOutside(owner: ClassDefinition, name: string): Promise<Value[]> {
    if (!this.search) return [];
    return gather(this.feature.assignmentsTo(name), async ({ target: { receiver }, value }) => {
      if (!receiver || receiver.kind === 'self') return [];
      for (const type of classesIn(await this.trace(receiver, NO_SCOPE))) {
        if (await this.lineages.descends(type, owner)) return this.trace(value, NO_SCOPE);
      }
      return [];
    });
  }

  private async read(method: FunctionDefinition, self?: ClassDefinition): Promise<Value[]> {
    if (!method.getter) return [valueOf(method, self)];
    return gather(method.returns, (value) => this.trace(value, { ...NO_SCOPE, self }));
  }

  private async variable(variable: Variable, scope: Scope): Promise<Value[]> {
    const { name, fieldOf, parameterOf, type } = variable;
    const sources = [...variable.values];
    for (const { target, value } of this.feature.assignmentsTo(name)) {
      if (!target.receiver && target.file !== variable.file) continue;
      if (target.receiver && parameterOf && parameterOf.name !== 'constructor') continue;
      if (this.stepsLeft-- <= 0) break;
      if ((await this.feature.ask(target)).declarations.includes(variable)) sources.push(value);
    }
    const passed = scope.arguments.get(variable) ?? this.knowledge.passed.get(variable) ?? [];
    if (!scope.arguments.has(variable) && isTooWide(variable, passed)) return [DOUBTFUL];
    if (!passed.some(isListed)) sources.push(...this.feature.providersFor(variable));
    const values = [...passed, ...(await gather(sources, (source) => this.trace(source, scope)))];
    if (!values.some(isListed) && type) {
      const typed = await this.trace({ kind: 'instance', of: type }, scope);
      if (typed.length > 0) values.splice(0, values.length, ...typed);
    }
    if (!this.search || values.some(isConcrete) || isPlainData(type)) return values;
    const found = parameterOf
      ? await this.search.argumentsFor(variable)
      : fieldOf && (await this.assignedFromOutside(fieldOf, name));
    return found?.some(isListed) ? found : [...values, ...(found ?? [])];
  }

  private async result(call: Call, scope: Scope): Promise<Value[]> {
    const callees = await this.trace(call.callee, scope);
    const results = await gather(await this.targetsAmong(callees), async (target) => {
      const { definition } = target;
      if (definition.kind === 'class') {
        const given = await classesGivenBy(call, definition, scope.arguments, this.knowledge);
        return [{ ...instanceOf(definition), captured: givenClassesIn(given) }];
      }
      if (definition.returns.length === 0) return [];
      const inner = await this.bind(call, target, scope);
      return gather(definition.returns, (value) => this.trace(value, inner));
    });
    const model = results.length === 0 && modelFetchedBy(call, this.feature.names);
    if (model) return [instanceOf(model)];
    if (!callees.some(isForeign) || call.hasTypeArguments) return results;
    const name = lastName(call.callee);
    const dependency = name === 'Depends' ? argumentOf(call, 'dependency', 0) : undefined;
    // FastAPI puts the dependency's result in the place of this marker.
    if (dependency) return this.result({ ...call, callee: dependency, arguments: [] }, scope);
    return [...results, /^[A-Z]/.test(name) ? FOREIGN : HANDED];
  }

  private async selfClass(owner: ClassDefinition, { self }: Scope): Promise<ClassDefinition> {
    return self && (await this.lineages.descends(self, owner)) ? self : owner;
  }
}

/** Following a text back through all callers finds no code, and can take half of the time. */
function isPlainData(type: Expression | undefined): boolean {
  const names = itemsOf(type).map(lastName);
  // A list or a dictionary may hold code, but seldom where a text would do as well.
  const others = names.filter((name) => !PLAIN_TYPE.test(name));
  return others.length < names.length && others.every((name) => /^(list|dict)$/.test(name));
}

/** In `store = Cache(store)`, the argument is the earlier object, unless the line is in a loop. */
function isMadeFrom({ values }: Variable, reference: Reference): boolean {
  if (reference.receiver) return false;
  return values.some(
    (made) =>
      made.kind === 'result' &&
      made.call.arguments.some(({ value }) => value === reference) &&
      made.call.frames.every(({ kind }) => kind !== 'loop'),
  );
}

/** A method keeps the classes that its object was made with. */
function membersOf(
  objects: Value[],
  read: (owner: ClassDefinition) => Promise<Value[]>,
): Promise<Value[]> {
  return gather(objects.filter(isListed), async (object) => {
    const { captured } = object;
    const members = await gather(classesIn([object]), read);
    return members.map((one) =>
      captured && isListed(one) && one.self ? { ...one, captured } : one,
    );
  });
}

/** A class may have a static method and an object's method of one name. The checker knows which. */
function withoutNamesake(found: Value, declared: FunctionDefinition): Value {
  if (!isListed(found) || found.definition.kind !== 'function') return found;
  const { owner, name, static: isStatic } = found.definition;
  const isNamesake =
    owner === declared.owner && name === declared.name && isStatic !== declared.static;
  return isNamesake ? { ...found, definition: declared } : found;
}

/** Overloads are signatures beside one implementation, which is the one that runs. */
function withBodiesFirst(definitions: Definition[]): Definition[] {
  const concrete = definitions.filter((one) => one.kind === 'class' || !one.abstract);
  return concrete.length > 0 ? concrete : definitions.slice(0, 1);
}
