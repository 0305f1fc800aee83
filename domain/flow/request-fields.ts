// A hook hands an object to the handler by putting it on the request: `request.store = new Store()`.
import type { CallEdge, CallNode } from './call-node.js';
import { groupBy, type Feature } from './feature.js';
import {
  argumentOf,
  calleeName,
  lastName,
  receiverOf,
  UNKNOWN,
  valuesOf,
  type Access,
  type Call,
  type Carrier,
  type Definition,
  type Expression,
  type Frame,
  type Reference,
  type Variable,
} from './outline.js';
import type { Scope } from './values.js';

/** The names of the framework's two objects, of their types, and of NestJS's decorators for them. */
const CARRIERS: [Carrier, RegExp][] = [
  ['request', /^(_?[Rr]eq(uest)?|FastifyRequest)$/],
  ['response', /^(_?([Rr]es(ponse)?|reply)|FastifyReply)$/],
];

/** The methods of a response that return it. */
const CHAINING = /^(status|code|type|contentType|set|headers?|append|cookie|clearCookie|location)$/;

/** Keeps the work in step with the code, however often its functions call each other. */
const MAX_VISITS = 20;

interface Source {
  value: Expression;
  scope: Scope;
}

interface Write extends Source {
  path: string;
  frames: Frame[];
}

/** What one place in the code reads, over all the times that it runs. */
interface Read {
  /** Has undefined if its object is not always one of the request's. */
  objects: Set<string | undefined>;
  sources: Set<Source>;
}

/** One run of a function. */
interface Visit {
  /** The parameters that hold an object of the request, also those of the functions around it. */
  paths: ReadonlyMap<Variable, string | undefined>;
  /** Of all the calls that lead to it. */
  frames: Frame[];
  isHook: boolean;
}

function carrierNamed(spellings: string[]): Carrier | undefined {
  return CARRIERS.find(([, pattern]) => spellings.some((one) => pattern.test(one)))?.[0];
}

function declaredCarrier({ name, type, decorators = [] }: Variable): Carrier | undefined {
  return carrierNamed([name, lastName(type), ...decorators.map(lastName)]);
}

function parametersOf(definition: Definition): Variable[] {
  const functions = definition.kind === 'class' ? definition.constructors : [definition];
  return functions.flatMap(({ parameters }) => parameters);
}

/** A guard that only raises is no condition of what follows it. */
function conditionsIn(frames: Frame[]): Frame[] {
  return frames.flatMap((frame) => (frame.after?.optional ? [] : [frame.after?.arm ?? frame]));
}

/** As a wrapper does with `...args` or `*args`. */
function handsOnAll(call: Call): boolean {
  return valuesOf(call).some((value) => value.kind === 'element' && !value.key);
}

/** Goes through a flow in the order in which it runs, and notes which writes each read can see. */
class RequestWalk {
  readonly reads = new Map<Reference, Read>();
  private readonly writes: Write[] = [];
  private readonly visits = new Map<CallNode, number>();
  private readonly running = new Set<CallNode>();
  private readonly latestVisit = new Map<Definition, number>();
  private clock = 0;

  constructor(
    private readonly feature: Feature,
    roots: CallNode[],
  ) {
    for (const root of roots) {
      const parameters = parametersOf(root.definition);
      const paths = new Map(parameters.map((one) => [one, declaredCarrier(one)]));
      this.visit(root, { paths, frames: [], isHook: true });
    }
  }

  private visit(node: CallNode, visit: Visit): void {
    const count = this.visits.get(node) ?? 0;
    if (count === MAX_VISITS || this.running.has(node)) return;
    this.visits.set(node, count + 1);
    this.latestVisit.set(node.definition, ++this.clock);
    this.running.add(node);
    const edgesOf = groupBy(node.edges, ({ step }) => step);
    let beforeCall = this.clock;
    for (const step of [...node.definition.steps, undefined]) {
      if (step?.kind === 'access') this.note(step, node.scope, visit);
      if (step?.kind === 'call') beforeCall = this.clock;
      const edges = edgesOf.get(step) ?? [];
      for (const edge of edges) {
        const isCallback = edge.manner === 'callback';
        const hasRun = (this.latestVisit.get(edge.target.definition) ?? 0) > beforeCall;
        if (isCallback && hasRun) continue;
        const frames = [...visit.frames, ...conditionsIn(step?.frames ?? [])];
        // A callback may not run, nor may one of several targets.
        if (isCallback || edges.length > 1) frames.push({ kind: 'branch', choice: 0, label: '' });
        this.visit(edge.target, { ...this.handedOver(edge, visit), frames });
      }
    }
    this.running.delete(node);
  }

  /** Only what the framework itself calls is trusted to name its parameters for what they are. */
  private handedOver({ step, target }: CallEdge, caller: Visit): Omit<Visit, 'frames'> {
    if (!step) return caller;
    const call = step.kind === 'call' ? step : undefined;
    const isUnwritten = (step.kind === 'callback' ? step.handedTo : call)?.unwritten === true;
    const isHook = caller.isHook && (isUnwritten || (call !== undefined && handsOnAll(call)));
    const paths = new Map(caller.paths);
    for (const [index, parameter] of parametersOf(target.definition).entries()) {
      const given = call && this.pathOf(argumentOf(call, parameter.name, index), caller);
      const path = given ?? (isHook ? declaredCarrier(parameter) : undefined);
      if (path) paths.set(parameter, path);
      else paths.delete(parameter);
    }
    return { paths, isHook };
  }

  private note({ callee: field, writes, frames: own }: Access, scope: Scope, visit: Visit): void {
    const object = this.pathOf(field.receiver, visit);
    const path = `${object}.${field.name}`;
    const frames = [...visit.frames, ...conditionsIn(own)];
    if (writes) {
      const assignments = this.feature.assignmentsTo(field.name);
      const value = assignments.find(({ target }) => target === field)?.value ?? UNKNOWN;
      if (object) this.writes.push({ path, value, scope, frames });
      return;
    }
    const read = this.reads.get(field) ?? { objects: new Set(), sources: new Set() };
    this.reads.set(field, read);
    read.objects.add(object);
    const earlier = this.writes.filter((write) => write.path === path);
    // A write that has surely run by now replaces those before it.
    const last = earlier.findLastIndex((write) =>
      write.frames.every((one) => frames.includes(one)),
    );
    for (const write of earlier.slice(Math.max(last, 0))) read.sources.add(write);
  }

  /** The same text wherever the code means one object of the request, such as `response.locals`. */
  private pathOf(object: Expression | undefined, visit: Visit, depth = 0): string | undefined {
    if (!object || depth > MAX_VISITS) return undefined;
    const found = this.feature.names.resolve(object);
    const member = [object, found].find((one) => one.kind === 'reference' && one.receiver);
    if (member?.kind === 'reference') {
      const outer = this.pathOf(member.receiver, visit, depth + 1);
      if (outer) return `${outer}.${member.name}`;
    }
    switch (found.kind) {
      case 'foreign':
        return found.carrier;
      case 'import':
        return found.specifier === 'flask' ? (found.name ?? lastName(object)) : undefined;
      case 'variable':
        return visit.paths.get(found.variable);
      case 'result': {
        const name = calleeName(found.call);
        // NestJS hands these out through its context.
        if (/^get(Request|Response)$/.test(name)) return carrierNamed([name.slice('get'.length)]);
        const on = CHAINING.test(name) && this.pathOf(receiverOf(found.call), visit, depth + 1);
        return on === 'response' ? on : undefined;
      }
      default:
        return undefined;
    }
  }
}

/** Only the flow's own assignments count, since another route's hooks may put something else there. */
export class RequestFields {
  private reads = new Map<Reference, Read>();

  constructor(private readonly feature: Feature) {}

  /** Grows with what is known. */
  get size(): number {
    return [...this.reads.keys()].reduce(
      (count, field) => count + this.writtenTo(field).length + this.declaredAs(field).length,
      0,
    );
  }

  /** Learns from one pass over the flow, for the next. */
  follow(roots: CallNode[]): void {
    const { reads } = new RequestWalk(this.feature, roots);
    this.reads = new Map([...reads].filter(([, { objects }]) => !objects.has(undefined)));
  }

  writtenTo(field: Reference): Source[] {
    return [...(this.reads.get(field)?.sources ?? [])];
  }

  /** The field as the project adds it to the framework's type, in `declare module` or `global`. */
  declaredAs(field: Reference): Expression[] {
    const holder = this.feature.names.resolve(field.receiver);
    const typed = holder.kind === 'variable' ? lastName(holder.variable.type) : '';
    const objects = this.reads.get(field)?.objects ?? new Set([carrierNamed([typed])]);
    return this.feature.augmentations
      .filter(({ name }) => objects.has(carrierNamed([name]) ?? ''))
      .flatMap(({ fields }) => fields.get(field.name) ?? []);
  }
}
