import { accessorsFor } from './accessors.js';
import type { CallNode } from './call-node.js';
import type { Feature } from './feature.js';
import { hookName } from './frameworks/classes.js';
import { wrappersOf } from './frameworks/decorators.js';
import { formCodeOf, mayValidateForm } from './frameworks/forms.js';
import { Lineages } from './lineage.js';
import { isBound } from './names.js';
import {
  isTypeOnly,
  lastName,
  receiverOf,
  UNKNOWN,
  type Access,
  type Call,
  type Callback,
  type ClassDefinition,
  type Definition,
  type Expression,
} from './outline.js';
import { RequestFields } from './request-fields.js';
import { ProjectSearch } from './search.js';
import { Tracer, type Knowledge } from './tracer.js';
import {
  callablesIn,
  classesIn,
  DOUBTFUL,
  gather,
  isForeign,
  isListed,
  NO_SCOPE,
  scopeKey,
  valueOf,
  type Listed,
  type Scope,
  type Value,
} from './values.js';

/** A function is traced apart for this many different sets of arguments, then for all at once. */
const MAX_SCOPES = 6;

/** A later pass sees what an earlier one stored in fields and closures. */
const MAX_PASSES = 3;

/** Less than a handler, what it calls and what that calls tells no story. */
const MIN_LOWERED_DEPTH = 2;

/** A checker throws it to end the work, and to keep what has been resolved so far. */
export class OutOfTime extends Error {}

function writtenName(callee: Expression): string {
  if (callee.kind === 'reference') return callee.name;
  if (callee.kind === 'either') return callee.options.map(writtenName).findLast(Boolean) ?? '';
  return 'of' in callee ? writtenName(callee.of) : '';
}

/** For a function without a name that a framework calls: the factory that made it, or its role. */
function unwrittenName({ callee, role }: Call, { within }: Definition): string {
  return (callee.kind !== 'definition' && (within.at(-1) ?? lastName(callee))) || (role ?? '');
}

function isMethodCall(call: Call): boolean {
  return receiverOf(call) !== undefined;
}

function hasBody({ definition }: Listed): boolean {
  return definition.kind === 'class' ? !definition.typeOnly : !definition.abstract;
}

function labelOf(name: string): string {
  return `${name.replaceAll(';', ',').replaceAll('`', '') || 'anonymous'}()`;
}

/** The checker names both a function and the type that shares its name. */
function codeBeforeTypes(targets: Listed[]): Listed[] {
  const code = targets.filter(({ definition }) => !isTypeOnly(definition));
  return code.length > 0 ? code : targets;
}

/** What a diagram can hold and still be read. */
export interface Limits {
  files: number;
  isTooLong(roots: CallNode[], depth: number): boolean;
}

interface Callees {
  values: Value[];
  targets: Listed[];
  /** The tracer stopped early, so there may be more. */
  isPartial?: boolean;
}

/** One pass over what can be reached from the entry point. */
class GraphBuilder {
  private readonly nodes = new Map<Definition, Map<string, CallNode>>();

  private readonly search: ProjectSearch;
  private readonly feature: Feature;
  readonly roots: CallNode[];

  constructor(
    private readonly knowledge: Knowledge,
    private readonly flowCalls: Map<Definition, Set<Call>>,
    entries: Definition[],
  ) {
    this.feature = knowledge.feature;
    this.search = new ProjectSearch(knowledge, flowCalls);
    this.roots = entries.map((entry) => this.nodeFor(entry, NO_SCOPE));
  }

  /**
   * Level by level, so that each function is resolved if any path reaches it within the limit.
   * Returns the depth, which is lower if one more level would pass a limit.
   */
  async build(maxDepth: number, limits?: Limits): Promise<number> {
    let level = new Set(this.roots);
    for (let depth = 0; depth <= maxDepth; depth++) {
      const next = new Set<CallNode>();
      // The loop also visits the same-file helpers that are added while it runs.
      for (const node of level) {
        if (node.finished) continue;
        await this.resolve(node);
        for (const { target } of node.edges) {
          (target.definition.file === node.definition.file ? level : next).add(target);
        }
      }
      level = next;
      const files = new Set([...this.nodes.keys()].map(({ file }) => file));
      if (!limits) continue;
      if (files.size > limits.files && depth >= MIN_LOWERED_DEPTH) return depth;
      // Each level takes thousands of questions in a large flow, so none is read only to be cut.
      if (depth > 0 && limits.isTooLong(this.roots, depth + 1)) return depth;
    }
    return maxDepth;
  }

  private nodeFor(definition: Definition, scope: Scope): CallNode {
    const byScope = this.nodes.get(definition) ?? new Map<string, CallNode>();
    this.nodes.set(definition, byScope);
    const isApart = byScope.has(scopeKey(scope)) || byScope.size < MAX_SCOPES;
    const key = isApart ? scopeKey(scope) : 'any';
    const node = byScope.get(key) ?? {
      definition,
      scope: isApart ? scope : NO_SCOPE,
      edges: [],
      unresolved: [],
      finished: false,
    };
    byScope.set(key, node);
    return node;
  }

  private async resolve(node: CallNode): Promise<void> {
    this.noteWrappers(node);
    for (const step of node.definition.steps) {
      this.feature.keepTime();
      if (step.kind === 'call') await this.resolveCall(node, step);
      else if (step.kind === 'access') await this.resolveAccess(node, step);
      else await this.resolveCallback(node, step);
    }
    if (node.definition.kind === 'class') await this.resolveConstructors(node, node.definition);
    node.finished = true;
  }

  /** By the flow alone if that is enough, and else by a search of all the code. */
  private async calleesOf(call: Call, scope: Scope): Promise<Callees> {
    const attempt = async (tracer: Tracer): Promise<Callees> => {
      const values = await tracer.trace(call.callee, scope);
      const targets = await this.withHeirs(codeBeforeTypes(await tracer.targetsAmong(values)));
      return { values, targets, isPartial: tracer.isExhausted };
    };
    const near = await attempt(new Tracer(this.knowledge));
    const isOutside = near.targets.length === 0 && near.values.some((value) => !isListed(value));
    if (isOutside || near.targets.some(hasBody) || this.isBuiltinOnly(call)) return near;
    const far = await attempt(new Tracer(this.knowledge, this.search));
    return far.targets.some(hasBody) || near.targets.length === 0 ? far : near;
  }

  /** Beside targets with code, a base's placeholder stands for the methods that replace it. */
  private async withHeirs(targets: Listed[]): Promise<Listed[]> {
    if (!targets.some(hasBody)) return targets;
    const replaced = await gather(targets, async (target) => {
      const { definition, self } = target;
      if (hasBody(target) || !self) return [target];
      const methods = this.feature.implementationsOf(definition.name);
      const heirs = await this.knowledge.lineages.methodsBelow(self, methods);
      return heirs.length > 0 ? heirs.map((method) => valueOf(method, method.owner)) : [target];
    });
    return callablesIn(replaced);
  }

  /** A name that the code gives to nothing needs no question to the checker. */
  private mayBeOurs(callee: Expression): boolean {
    if (callee.kind !== 'reference' && callee.kind !== 'member') return true;
    return this.feature.knows(callee.name) || (callee.kind === 'reference' && isBound(callee));
  }

  private isBuiltinOnly(call: Call): boolean {
    const name = writtenName(call.callee);
    return (
      isMethodCall(call) && this.feature.builtinMethods.has(name) && !this.feature.defines(name)
    );
  }

  private async resolveCall(node: CallNode, call: Call): Promise<void> {
    const { callee } = call;
    const { feature, lineages } = this.knowledge;
    const origin = feature.names.originOf(callee);
    const isUnread = origin !== undefined && feature.names.isGap(origin);
    const isNamed = callee.kind === 'reference';
    const isOurs = this.mayBeOurs(callee);
    this.noteConstruction(receiverOf(call) ?? callee);
    if (mayValidateForm(call)) await this.noteFormCode(node, call);
    const outer = await this.scopeAround(call, node.scope);
    const { values, targets, isPartial }: Callees = isOurs
      ? await this.calleesOf(call, outer)
      : { values: [], targets: [] };
    const declared = isNamed && isOurs ? (await feature.ask(callee)).declarations : [];
    const mayBeOutside = targets.length > 1 && (await this.mayBeOutside(call, outer));
    for (const target of targets) {
      const { definition } = target;
      const scope = await this.bind(call, target, node.scope);
      this.noteCall(definition, call);
      node.edges.push({
        manner: 'call',
        step: call,
        target: this.nodeFor(definition, scope),
        label: labelOf(
          call.unwritten
            ? hookName(definition) || unwrittenName(call, definition)
            : definition.name || writtenName(callee),
        ),
        mayBeOutside,
        inferred:
          call.unwritten === true || (callee.kind !== 'super' && !declared.includes(definition)),
        exception:
          definition.kind === 'class' &&
          callee.kind !== 'super' &&
          (await lineages.isException(definition)),
      });
    }
    const isSettled = !isPartial || targets.some(({ definition }) => declared.includes(definition));
    if ((targets.some(hasBody) && isSettled) || this.isBuiltinOnly(call)) return;
    const isOutside =
      !isOurs ||
      callee.kind === 'member' ||
      (origin !== undefined && call.unwritten) ||
      (values.some((value) => !isListed(value)) && !values.includes(DOUBTFUL));
    if (isUnread || !isOutside) this.noteUnresolved(node, call);
  }

  /** Each argument is a question of its own, so that a costly one does not hide the later ones. */
  private bind(call: Call, target: Listed, scope: Scope): Promise<Scope> {
    const { knowledge } = this;
    return new Tracer(knowledge).bind(call, target, scope, () => new Tracer(knowledge));
  }

  /** A hook sees the arguments of the calls that registered it. */
  private async scopeAround({ setUp = [] }: Call, caller: Scope): Promise<Scope> {
    let scope = caller;
    for (const { definition, call } of setUp) {
      const target = { ...valueOf(definition), captured: scope.arguments };
      scope = await this.bind(call, target, scope);
      this.noteCall(definition, call);
    }
    return scope;
  }

  private async mayBeOutside(call: Call, scope: Scope): Promise<boolean> {
    const values = await new Tracer(this.knowledge).trace(receiverOf(call) ?? call.callee, scope);
    return values.some(isListed) && values.some(isForeign);
  }

  /** Only an entry point's decorators are drawn. */
  private noteWrappers({ definition, unresolved }: CallNode): void {
    for (const wrapper of wrappersOf(definition, this.feature.names)) {
      const label = labelOf(wrapper.name);
      unresolved.push({ label, line: definition.line, methods: [wrapper], unlessDrawn: true });
    }
  }

  private async noteFormCode(node: CallNode, call: Call): Promise<void> {
    const forms = await new Tracer(this.knowledge).trace(receiverOf(call) ?? UNKNOWN, node.scope);
    const code = new Set(classesIn(forms).flatMap((form) => formCodeOf(form, this.feature)));
    for (const one of code) {
      node.unresolved.push({
        label: labelOf(one.name),
        line: call.line,
        methods: [one],
        unlessDrawn: true,
      });
    }
  }

  private noteCall(callee: Definition, call: Call): void {
    this.flowCalls.set(callee, (this.flowCalls.get(callee) ?? new Set()).add(call));
  }

  /** An object that the flow uses has what it was made with, and not what others of its class were. */
  private noteConstruction(object: Expression): void {
    const made = this.feature.names.resolve(object);
    if (made.kind !== 'result') return;
    const maker = this.feature.names.definitionOf(made.call.callee);
    if (maker?.kind === 'class') this.noteCall(maker, made.call);
  }

  private noteUnresolved(node: CallNode, call: Call): void {
    const { callee, line, unwritten } = call;
    const name = unwritten ? lastName(callee) : writtenName(callee);
    const methods = (isMethodCall(call) ? this.feature.implementationsOf(name) : []).filter(
      ({ mostArguments = Infinity }) => call.arguments.length <= mostArguments,
    );
    node.unresolved.push({ label: labelOf(name), line, methods });
  }

  private async resolveAccess(node: CallNode, access: Access): Promise<void> {
    const { callee, line, writes } = access;
    const methods = this.feature.accessorsOf(callee.name);
    if (methods.length === 0) return;
    const label = labelOf(`${writes ? 'set' : 'get'} ${callee.name}`);
    const accessors = await accessorsFor(access, node.scope, this.knowledge);
    if (!accessors && !this.feature.hasPlainField(callee.name))
      node.unresolved.push({ label, line, methods: methods.slice(0, 1) });
    const { declarations } = await this.feature.ask(callee);
    for (const { definition, self } of accessors ?? []) {
      node.edges.push({
        manner: 'call',
        step: access,
        target: this.nodeFor(definition, { ...NO_SCOPE, self }),
        label,
        inferred: !declarations.includes(definition),
      });
    }
  }

  private async resolveCallback(node: CallNode, callback: Callback): Promise<void> {
    const { callee, invoked, handedTo, line } = callback;
    const isNamed = callee.kind === 'reference';
    if (isNamed && !(invoked ? this.mayBeOurs(callee) : this.feature.defines(callee.name))) return;
    const values = await new Tracer(this.knowledge).trace(callee, node.scope);
    for (const { definition, self } of callablesIn(values)) {
      const label = labelOf(definition.name || writtenName(callee));
      const isAsWritten =
        definition.kind === 'function' && (!isNamed || definition.name === callee.name);
      if (invoked || (isAsWritten && definition.file === node.definition.file)) {
        // A function that is written in place sees the variables around it.
        const target = this.nodeFor(definition, isNamed ? { ...NO_SCOPE, self } : node.scope);
        node.edges.push({ manner: 'callback', step: callback, target, label, inferred: true });
      } else if (isAsWritten && !node.edges.some(({ step }) => step === handedTo)) {
        // Outside code has it now, and may or may not call it.
        node.unresolved.push({ label, line, methods: [definition], unlessDrawn: true });
      }
    }
  }

  private async resolveConstructors(node: CallNode, definition: ClassDefinition): Promise<void> {
    const owner = await this.knowledge.lineages.constructorClass(definition);
    for (const next of owner === definition ? owner.constructors : [owner]) {
      const scope = { ...node.scope, self: node.scope.self ?? definition };
      const target = this.nodeFor(next, scope);
      node.edges.push({ manner: 'implicit', target, label: labelOf(next.name), inferred: false });
    }
  }
}

function countKnown({ passed, requestFields }: Knowledge): number {
  return [...passed.values()].reduce((count, values) => count + values.length, requestFields.size);
}

export interface CallGraph {
  roots: CallNode[];
  depth: number;
  outOfTime: boolean;
}

/** Resolves the calls that can be reached from the entries within `maxDepth` changes of file. */
export async function buildCallGraph(
  feature: Feature,
  entries: Definition[],
  maxDepth: number,
  limits?: Limits,
): Promise<CallGraph> {
  const lineages = new Lineages((base) => new Tracer(knowledge).trace(base, NO_SCOPE));
  const requestFields = new RequestFields(feature);
  const knowledge: Knowledge = { feature, passed: new Map(), lineages, requestFields };
  const flowCalls = new Map<Definition, Set<Call>>();
  let roots: CallNode[] | undefined;
  let depth = maxDepth;
  for (let pass = 1; ; pass++) {
    const knownBefore = countKnown(knowledge);
    const builder = new GraphBuilder(knowledge, flowCalls, entries);
    try {
      depth = await builder.build(depth, limits);
    } catch (error) {
      if (error instanceof OutOfTime)
        return { roots: roots ?? builder.roots, depth, outOfTime: true };
      throw error;
    }
    roots = builder.roots;
    requestFields.follow(roots);
    if (pass === MAX_PASSES || countKnown(knowledge) === knownBefore)
      return { roots, depth, outOfTime: false };
  }
}
