import type { Node } from '@vscode/tree-sitter-wasm';
import {
  UNKNOWN,
  type Argument,
  type Call,
  type ClassDefinition,
  type Definition,
  type Expression,
  type Frame,
  type FunctionDefinition,
  type Import,
  type NameScope,
  type Site,
  type Outline,
  type Reference,
  type Step,
  type Variable,
} from '../../domain/flow/outline.js';
import type { Way } from './exits.js';

const ASSIGNMENT = /^(assignment|assignment_expression|variable_declarator)$/;

export function childrenOf(node: Node | null | undefined): Node[] {
  const children = node?.namedChildren ?? [];
  return children.filter((child): child is Node => child !== null && child.type !== 'comment');
}

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function hasKeyword(node: Node, keyword: string): boolean {
  return node.children.some((child) => child?.type === keyword);
}

/** Reads one kind of node: records its calls in evaluation order, and returns its value. */
export type NodeReader = (node: Node, builder: OutlineBuilder) => Expression;

type Traits = Partial<
  Pick<FunctionDefinition, 'owner' | 'async' | 'abstract' | 'getter' | 'arrow' | 'static'>
>;

/** Collects one file's outline while a language's readers walk its syntax tree. */
export class OutlineBuilder {
  readonly outline: Outline;
  private readonly open: Definition[] = [];
  private frames: Frame[] = [];
  private ways: Way[] = [];
  private scope: NameScope = { names: new Map() };

  constructor(
    private readonly file: string,
    private readonly readers: Record<string, NodeReader>,
  ) {
    this.outline = {
      file,
      definitions: [],
      declarations: new Map(),
      assignments: [],
      bindings: [],
      scope: this.scope,
      imports: [],
      calls: [],
      members: [],
      names: new Set(),
      scriptCalls: [],
    };
  }

  /** The definitions around the current node, innermost first. */
  get enclosing(): Definition[] {
    return this.open.toReversed();
  }

  read(node: Node | null | undefined): Expression {
    if (!node) return UNKNOWN;
    const reader = this.readers[node.type];
    if (reader) return reader(node, this);
    this.readChildren(node);
    return UNKNOWN;
  }

  readChildren(node: Node | undefined): Expression[] {
    return childrenOf(node).map((child) => this.read(child));
  }

  inside<Result>(definition: Definition, read: () => Result): Result {
    const { frames, scope, ways } = this;
    this.open.push(definition);
    // An object literal's values are computed where it is written, unlike a function's body.
    if (definition.kind === 'function' || !definition.literal) this.frames = [];
    if (definition.kind === 'function') this.scope = { names: new Map(), outer: scope };
    this.ways = [];
    const result = read();
    this.open.pop();
    Object.assign(this, { frames, scope, ways });
    return result;
  }

  framed<Result>(added: Frame[], read: () => Result): Result {
    const { frames } = this;
    this.frames = [...frames, ...added];
    const result = read();
    this.frames = frames;
    return result;
  }

  /** The ways in which the code that is read leaves its block. The caller passes them on. */
  waysOf(read: () => void): Way[] {
    const outer = this.ways;
    const ways = (this.ways = []);
    read();
    this.ways = outer;
    return ways;
  }

  addWays(ways: Way[]): void {
    this.ways.push(...ways);
  }

  /** For what runs when a definition is made, such as a decorator: its calls are no steps. */
  aside<Result>(read: () => Result): Result {
    const steps = this.open.at(-1)?.steps ?? [];
    const { length } = steps;
    const result = read();
    steps.length = length;
    return result;
  }

  addFunction(node: Node, name: string, traits: Traits = {}): FunctionDefinition {
    const plain = { async: false, abstract: false, getter: false, parameters: [], returns: [] };
    return this.add({ kind: 'function', ...this.defined(node, name), ...plain, ...traits });
  }

  addClass(node: Node, name: string): ClassDefinition {
    const members = { methods: new Map(), setters: new Map(), fields: new Map() };
    const empty = { bases: [], constructors: [], ...members };
    return this.add({ kind: 'class', ...this.defined(node, name), ...empty });
  }

  /** A checker may point at this node when it means that definition. */
  declareAt(node: Node | undefined, definition: Definition): void {
    if (node) this.outline.declarations.set(node.startIndex, definition);
  }

  addVariable(name: Node, value: Expression, type?: Expression): Variable {
    const { file } = this;
    const offset = name.startIndex;
    const values = value === UNKNOWN ? [] : [value];
    const variable: Variable = { kind: 'variable', file, offset, name: name.text, values, type };
    if (!this.outline.declarations.has(offset)) this.outline.declarations.set(offset, variable);
    return variable;
  }

  /** Gives a name a value in the function or file that is being read. */
  bind(name: Node, value: Expression): void {
    const { names } = this.scope;
    const { text, parent } = name;
    // On the right of `app = app.use(…)`, the name still has its earlier value.
    const offset = parent && ASSIGNMENT.test(parent.type) ? parent.endIndex : name.startIndex;
    names.set(text, [...(names.get(text) ?? []), { offset, value }]);
    if (!this.scope.outer) this.outline.names.add(text);
  }

  addImport(specifier: string, name?: string): Import {
    const imported: Import = { kind: 'import', file: this.file, specifier, name };
    this.outline.imports.push(imported);
    return imported;
  }

  /** Loading a module runs it, and nothing says which one this is. `at` names the loader. */
  addComputedImport(at: Node, specifier: string): Import {
    const imported = Object.assign(this.addImport(specifier), { computed: true });
    this.addCall(at, this.reference(at, imported), []);
    return imported;
  }

  /** Lets an entry point go by this name. A function's own variables cannot be entry points. */
  addBinding(name: string, value: Expression): void {
    if (value === UNKNOWN || this.open.some(({ kind }) => kind === 'function')) return;
    this.outline.names.add(name);
    this.outline.bindings.push({ name, within: this.open.map((outer) => outer.name), value });
  }

  addField(owner: ClassDefinition, name: string, value: Expression): void {
    this.outline.names.add(name);
    if (value !== UNKNOWN) owner.fields.set(name, [...(owner.fields.get(name) ?? []), value]);
  }

  /** `table[key] = value` gives `table` a collection of the value. */
  addAssignment(target: Expression, value: Expression): void {
    if (target.kind === 'reference' && target.receiver) this.outline.names.add(target.name);
    if (value === UNKNOWN || value.kind === 'text') return;
    if (target.kind === 'element') this.addAssignment(target.of, { kind: 'collection', of: value });
    if (target.kind !== 'reference') return;
    this.outline.assignments.push({ target, value });
    if (target.receiver?.kind === 'self') this.addField(target.receiver.owner, target.name, value);
  }

  addReturn(value: Expression): void {
    const definition = this.open.at(-1);
    if (definition?.kind === 'function' && value !== UNKNOWN) definition.returns.push(value);
  }

  /** `at` is the node whose line stands for the call. */
  addCall(at: Node, callee: Expression, args: Argument[]): Call {
    const call: Call = { kind: 'call', callee, arguments: args, ...this.site(at) };
    this.addStep(call);
    this.outline.calls.push(call);
    for (const { keyword } of args) if (keyword) this.outline.names.add(keyword);
    return call;
  }

  /** `receiver.name`, which may be a property. */
  access(name: Node, receiver: Expression, writes = false): Reference {
    const callee = this.reference(name, receiver);
    this.addStep({ kind: 'access', callee, writes, ...this.site(name) });
    return callee;
  }

  /** Notes the functions in `value` as ones that will be called later. */
  addCallbacks(at: Node, value: Expression, handedTo?: Call, invoked = false): void {
    for (const callee of functionsIn(value)) {
      this.addStep({ kind: 'callback', callee, handedTo, invoked, ...this.site(at) });
    }
  }

  reference(name: Node, receiver?: Expression): Reference {
    const place = { file: this.file, offset: name.startIndex };
    return { kind: 'reference', ...place, name: name.text, receiver, scope: this.scope };
  }

  private addStep(step: Step): void {
    this.open.at(-1)?.steps.push(step);
  }

  private site({ startIndex: offset, startPosition }: Node): Site {
    return { file: this.file, offset, line: startPosition.row + 1, frames: this.frames };
  }

  private defined(
    node: Node,
    name: string,
  ): Pick<Definition, 'file' | 'offset' | 'line' | 'name' | 'within' | 'steps' | 'decorators'> {
    const within = this.open.map((outer) => outer.name).filter((outer) => outer !== '');
    const { file, offset, line } = this.site(node);
    return { file, offset, line, name, within, steps: [], decorators: [] };
  }

  private add<Added extends Definition>(definition: Added): Added {
    this.outline.definitions.push(definition);
    this.outline.names.add(definition.name);
    this.outline.declarations.set(definition.offset, definition);
    return definition;
  }
}

/** Names that may be functions, function literals, and the methods of an object literal. */
function functionsIn(value: Expression): Expression[] {
  if (value.kind === 'reference') return [value];
  if (value.kind === 'definition') return value.definition.kind === 'function' ? [value] : [];
  if (value.kind === 'either') return value.options.flatMap(functionsIn);
  if (value.kind === 'result') return value.orElse ? functionsIn(value.orElse) : [];
  if (value.kind !== 'instance' || value.of.kind !== 'definition') return [];
  const literal = value.of.definition;
  const methods = literal.kind === 'class' ? [...literal.methods.values()] : [];
  return methods.map((definition) => ({ kind: 'definition', definition }));
}
