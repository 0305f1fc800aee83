import type { CallEdge, CallNode } from './call-graph.js';
import { qualifiedName, type Definition, type Step } from './outline.js';
import type { FlowCall, UnresolvedCall } from './result.js';

/** Up to this many messages, a function's calls are drawn every time that it is called. */
const MAX_REPEATING_MESSAGES = 200;

/** Helpers that call helpers can repeat without end while drawing nothing. */
const MAX_REPEATING_VISITS = 100_000;

const NAMED_IN_NOTE = 5;

/** The cross-file calls from an entry point, in the order in which they are made. */
export interface CallChain {
  calls: Required<FlowCall>[];
  unresolved: UnresolvedCall[];
  notes: string[];
}

/** Where a walk stands. */
interface Position {
  depth: number;
  inHandler: boolean;
  /** Draw only the calls that have not been drawn yet, and those that lead to one. */
  onlyNew: boolean;
}

class Walk {
  readonly calls: Required<FlowCall>[] = [];
  readonly unresolved = new Map<string, UnresolvedCall>();
  private readonly cutOff = new Map<Step, string>();
  private readonly drawn = new Map<Step, Set<Definition>>();
  private readonly shallowestVisit = new Map<CallNode, number>();
  private readonly latestVisit = new Map<Definition, number>();
  private readonly running = new Set<Definition>();
  private visits = 0;

  constructor(
    private readonly maxDepth: number,
    private readonly nameOf: (path: string) => string,
    private readonly repeats: boolean,
  ) {}

  get isTooLong(): boolean {
    if (!this.repeats) return false;
    return this.calls.length > MAX_REPEATING_MESSAGES || this.visits > MAX_REPEATING_VISITS;
  }

  get neverDrawn(): string[] {
    const sites = [...this.cutOff].filter(([step]) => !this.drawn.has(step));
    return sites.map(([, description]) => description);
  }

  start(roots: CallNode[]): this {
    const position = { depth: 0, inHandler: false, onlyNew: !this.repeats };
    for (const root of roots) this.visit(root, position);
    return this;
  }

  private visit(node: CallNode, position: Position): void {
    const { definition } = node;
    const isRecursive = this.running.has(definition);
    const onlyNew = position.onlyNew || isRecursive;
    const shallowest = this.shallowestVisit.get(node) ?? Infinity;
    if (this.isTooLong || (onlyNew && shallowest <= position.depth)) return;
    this.shallowestVisit.set(node, Math.min(shallowest, position.depth));
    this.latestVisit.set(definition, ++this.visits);
    this.noteUnresolved(node);

    this.running.add(definition);
    let visitsBeforeCall = this.visits;
    let latestCall: Step | undefined;
    for (const edge of node.edges) {
      if (edge.manner === 'callback') {
        const ranDuringCall =
          (this.latestVisit.get(edge.target.definition) ?? 0) > visitsBeforeCall;
        if (ranDuringCall && edge.step?.kind === 'callback' && edge.step.handedTo === latestCall)
          continue;
      } else if (edge.step !== latestCall) {
        [latestCall, visitsBeforeCall] = [edge.step, this.visits];
      }
      this.follow(definition, edge, { ...position, onlyNew });
    }
    if (!isRecursive) this.running.delete(definition);
  }

  private noteUnresolved({ definition, unresolved }: CallNode): void {
    const from = this.nameOf(definition.file);
    for (const { label, line, methods } of unresolved) {
      const candidates = methods.map(
        (method) => `${this.nameOf(method.file)}:${qualifiedName(method)}`,
      );
      this.unresolved.set(`${from}:${line}:${label}`, { from, label, line, candidates });
    }
  }

  private follow(caller: Definition, edge: CallEdge, outer: Position): void {
    const { step, target, label, inferred } = edge;
    const { definition } = target;
    const from = this.nameOf(caller.file);
    const { line } = step ?? caller;
    const position = { ...outer, inHandler: outer.inHandler || step?.inHandler === true };
    if (definition.file === caller.file) return this.visit(target, position);
    if (position.depth === this.maxDepth) {
      if (step) this.cutOff.set(step, `${label} at ${from}:${line}`);
      return;
    }

    const wasDrawn = step !== undefined && this.drawn.get(step)?.has(definition) === true;
    if (step) this.drawn.set(step, (this.drawn.get(step) ?? new Set()).add(definition));
    const isAsync = definition.kind === 'function' && definition.async;
    const count = this.calls.push({
      from,
      to: this.nameOf(definition.file),
      label,
      line,
      async: isAsync,
      inferred,
      in_handler: position.inHandler,
    });
    const onlyNew = position.onlyNew || (edge.manner === 'implicit' && wasDrawn);
    this.visit(target, { ...position, onlyNew, depth: position.depth + 1 });

    const leadsNowhere = this.calls.length === count;
    if (leadsNowhere && (edge.manner === 'implicit' || (onlyNew && wasDrawn))) this.calls.pop();
  }
}

function truncationNote(maxDepth: number, cutOff: string[]): string {
  const more = cutOff.length > NAMED_IN_NOTE ? ` and ${cutOff.length - NAMED_IN_NOTE} more` : '';
  const named = cutOff.slice(0, NAMED_IN_NOTE).join(', ');
  return `Max depth exceeded: truncated at depth ${maxDepth}. Raise max_depth to draw ${named}${more}.`;
}

/** Depth-first. Same-file helpers are followed but not drawn, and do not count as depth. */
export function walkCalls(
  roots: CallNode[],
  maxDepth: number,
  nameOf: (path: string) => string,
): CallChain {
  const notes: string[] = [];
  let walk = new Walk(maxDepth, nameOf, true).start(roots);
  if (walk.isTooLong) {
    walk = new Walk(maxDepth, nameOf, false).start(roots);
    notes.push('The flow is long, so each call is drawn only the first time that it is reached.');
  }
  if (walk.neverDrawn.length > 0) notes.push(truncationNote(maxDepth, walk.neverDrawn));
  return { calls: walk.calls, unresolved: [...walk.unresolved.values()], notes };
}
