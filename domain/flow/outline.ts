/**
 * What a source file defines and calls, in a form that is the same for every language.
 * A language's module makes outlines; everything after that reads only these.
 */
export interface Outline {
  file: string;
  /** In the order of the source. */
  definitions: Definition[];
  /** By each offset at which a type checker may say that they are declared. */
  declarations: Map<number, Declaration>;
  /** Values given to a name anywhere but at its declaration. */
  assignments: Assignment[];
  /** The names that get a value outside any function, in the order of the source. */
  bindings: Binding[];
  /** The names at the top of the file. */
  scope: NameScope;
  /** Those of a whole module, as in `import *` and `export *`, have the name `*`. */
  imports: Import[];
  /** Every call in the file, also outside any function. */
  calls: Call[];
  /** What the file's object literals hold. */
  members: Member[];
  /** The names that other files can use: those at its top, and those of members. */
  names: Set<string>;
  /** The calls under `if __name__ == '__main__'`. */
  scriptCalls: Call[];
  /** The first line that could not be parsed. */
  syntaxErrorLine?: number;
}

export interface Place {
  file: string;
  /** In UTF-16 code units. */
  offset: number;
}

export type Definition = FunctionDefinition | ClassDefinition;
export type Declaration = Definition | Variable;

interface Defined extends Place {
  /** Empty for an anonymous function or an object literal. */
  name: string;
  line: number;
  /** The names of what it is nested in, outermost first. */
  within: string[];
  /** In evaluation order. Those of a class are the initializers of its fields. */
  steps: Step[];
  /** Outermost first. */
  decorators: Expression[];
}

export interface FunctionDefinition extends Defined {
  kind: 'function';
  owner?: ClassDefinition;
  async: boolean;
  /** A signature that something else implements. */
  abstract: boolean;
  /** Runs when it is read, so calling it calls what it returns. */
  getter: boolean;
  static?: boolean;
  /** Has no `this` of its own. */
  arrow?: boolean;
  /** Undefined if it takes any number, or its language does not check. */
  mostArguments?: number;
  /** Without `self`. */
  parameters: Variable[];
  returns: Expression[];
}

/** Also an interface, or an object literal. */
export interface ClassDefinition extends Defined {
  kind: 'class';
  literal?: boolean;
  /** What an object literal holds, for reading it as a table. */
  items?: Expression[];
  /** An interface or a type alias, whose name a function or a variable may share. */
  typeOnly?: boolean;
  /** An interface that adds to the one of that name in a package. */
  augments?: boolean;
  bases: Expression[];
  /** What `Name()` runs, in order. */
  constructors: FunctionDefinition[];
  methods: Map<string, FunctionDefinition>;
  setters: Map<string, FunctionDefinition>;
  fields: Map<string, Expression[]>;
}

export interface Variable extends Place {
  kind: 'variable';
  name: string;
  values: Expression[];
  /** Its annotation. */
  type?: Expression;
  parameterOf?: FunctionDefinition;
  fieldOf?: ClassDefinition;
  /** Of a parameter. */
  decorators?: Expression[];
}

export interface Member extends Place {
  name: string;
  value: Expression;
}

/** The names of a function or a file, each with the values that it is given, in source order. */
export interface NameScope {
  names: Map<string, { offset: number; value: Expression }[]>;
  outer?: NameScope;
}

export interface Assignment {
  target: Reference;
  value: Expression;
}

/** A variable, a field or an export. The default export is named `default`. */
export interface Binding {
  name: string;
  /** The classes and object literals around it, outermost first; empty where one has no name. */
  within: string[];
  value: Expression;
}

export interface Import {
  kind: 'import';
  /** The importing file. */
  file: string;
  /** The module, as it is written. */
  specifier: string;
  /** Undefined if the module itself is imported. */
  name?: string;
  /** The code works out the module when it runs, so the specifier is only source text. */
  computed?: boolean;
}

/** As much of an expression as helps to tell which function or object it is. */
export type Expression =
  | Reference
  | { kind: 'definition'; definition: Definition }
  | { kind: 'variable'; variable: Variable }
  | Import
  | { kind: 'foreign'; carrier?: Carrier }
  | { kind: 'text'; text: string }
  /** A member that the language or a framework reads, so that no name stands in the source. */
  | { kind: 'member'; of: Expression; name: string }
  | { kind: 'self' | 'super'; owner: ClassDefinition }
  /** `orElse` is the value if the callee turns out to be that of a list or a dictionary. */
  | { kind: 'result'; call: Call; orElse?: Expression }
  | { kind: 'instance' | 'class'; of: Expression }
  /** A dictionary has `entries` if all its keys are fixed texts. */
  | { kind: 'collection'; of: Expression; entries?: ReadonlyMap<string, Expression> }
  /** `key` may name a member of an object. `entry` names only a dictionary's entry. */
  | { kind: 'element'; of: Expression; key?: Expression; entry?: string }
  | { kind: 'either'; options: Expression[] };

/** One of the two objects that a framework hands to its hooks and handlers. */
export type Carrier = 'request' | 'response';

/** A name, or `receiver.name`. The place is that of the name. */
export interface Reference extends Place {
  kind: 'reference';
  name: string;
  receiver?: Expression;
  scope: NameScope;
}

export const UNKNOWN: Expression = { kind: 'either', options: [] };

export type Step = Call | Callback | Access;

/** A part of a function that may run never, or more than once. */
export interface Frame {
  /** `otherwise` is an `else`. */
  kind: 'branch' | 'otherwise' | 'handler' | 'loop';
  /** Arms that exclude each other share it. */
  choice: number;
  label: string;
  /** How an arm ends, if the code after it then does not run. */
  exit?: Exit;
  /** The other ways in which such an arm may be left before its end. */
  earlierExits?: Exit[];
  /**
   * For the code after a statement that only this arm of it goes on to. It is `optional` if the
   * other arms only raise, and is then drawn only where the arm itself draws something. It is
   * `vital` if they raise or end the program, so that a server that runs has taken this arm. In a chain
   * of `else if` that only raise, the `last` arm decides for all whether they are drawn.
   */
  after?: { arm: Frame; optional: boolean; vital?: boolean; last?: Frame };
}

export type Exit = 'returns' | 'raises' | 'exits' | 'continues the loop' | 'breaks';

export const HANDLER_FRAME = 'on exception';

export interface Site extends Place {
  line: number;
  /** Outermost first. */
  frames: Frame[];
}

export interface Call extends Site {
  kind: 'call';
  callee: Expression;
  arguments: Argument[];
  /** As in `inject<Service>()`: the result has a type of the caller's choice. */
  hasTypeArguments?: boolean;
  /** Not written as a call: a framework makes it, or the language does for `with`. */
  unwritten?: boolean;
  /** What to call the callee if it has no name. */
  role?: string;
  /** The calls within which the callee was handed to the framework, outermost first. */
  setUp?: SetUp[];
}

/** A call that registers hooks or routes when the server starts. */
export interface SetUp {
  definition: FunctionDefinition;
  call: Call;
}

/** Reads or writes `receiver.name`, which runs code if that is a property. */
export interface Access extends Site {
  kind: 'access';
  callee: Reference;
  writes: boolean;
}

export interface Argument {
  keyword?: string;
  value: Expression;
}

/** A function that is handed over, to be called later. */
export interface Callback extends Site {
  kind: 'callback';
  callee: Expression;
  handedTo?: Call;
  /** That call is known to run it, as `map` does. */
  invoked: boolean;
}

export function either(options: Expression[]): Expression {
  const known = options.filter((option) => option !== UNKNOWN);
  if (known.length > 1) return { kind: 'either', options: known };
  return known[0] ?? UNKNOWN;
}

export function collectionOf(items: Expression[]): Expression {
  const of = either(items);
  return of === UNKNOWN ? UNKNOWN : { kind: 'collection', of };
}

export function elementOf(of: Expression, key?: Expression): Expression {
  return of === UNKNOWN ? UNKNOWN : { kind: 'element', of, key };
}

/** The options of a value that is one of several, and the items of a list. */
export function itemsOf(value: Expression | undefined): Expression[] {
  if (!value) return [];
  if (value.kind === 'either') return value.options.flatMap(itemsOf);
  return value.kind === 'collection' ? itemsOf(value.of) : [value];
}

/** The class of an object literal. */
export function literalOf(value: Expression | undefined): ClassDefinition | undefined {
  if (value?.kind !== 'instance' || value.of.kind !== 'definition') return undefined;
  const { definition } = value.of;
  return definition.kind === 'class' && definition.literal ? definition : undefined;
}

/** What an object literal holds under that name. */
export function memberOf(
  literal: ClassDefinition | undefined,
  name: string,
): Expression | undefined {
  const definition = literal?.methods.get(name);
  if (definition) return { kind: 'definition', definition };
  const [value] = literal?.fields.get(name) ?? [];
  return value?.kind === 'variable' ? either(value.variable.values) : value;
}

/** The last name in `a.b`, `a.b()` or `a.b[0]`; empty if there is none. */
export function lastName(value: Expression | undefined): string {
  if (value?.kind === 'reference' || value?.kind === 'member') return value.name;
  if (value?.kind === 'result') return lastName(value.call.callee);
  if (value?.kind === 'either') return value.options.map(lastName).findLast(Boolean) ?? '';
  return value && 'of' in value ? lastName(value.of) : '';
}

export function calleeName({ callee }: Call): string {
  return callee.kind === 'reference' ? callee.name : '';
}

export function receiverOf({ callee }: Call): Expression | undefined {
  return callee.kind === 'reference' ? callee.receiver : undefined;
}

export function valuesOf(call: Call): Expression[] {
  return call.arguments.map(({ value }) => value);
}

/** The argument with that keyword, or else the one at that position. */
export function argumentOf(call: Call, keyword: string, position = -1): Expression | undefined {
  const named = call.arguments.find((argument) => argument.keyword === keyword);
  return (named ?? call.arguments.filter((argument) => !argument.keyword)[position])?.value;
}

export function isTypeOnly(definition: Definition): boolean {
  return definition.kind === 'class' && definition.typeOnly === true;
}

export function qualifiedName({ within, name }: Definition | Binding): string {
  return [...within.filter((outer) => outer !== ''), name].join('.');
}
