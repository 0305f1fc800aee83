import { listed } from '../words.js';
import type { CallEdge, CallNode } from './call-node.js';
import { groupBy } from './feature.js';
import { qualifiedName, type Definition, type Frame, type Step } from './outline.js';
import { storyKey, type Passage } from './passage.js';
import type { UnresolvedCall } from './result.js';
import { placeKey } from './values.js';

export type { Passage };

/** Up to this many messages, a function's calls are drawn every time that it is called. */
const MAX_REPEATING_MESSAGES = 200;

/** Helpers that call helpers can repeat without end while drawing nothing. */
const MAX_REPEATING_VISITS = 100_000;

const OUTSIDE_ARM = { kind: 'branch', label: 'it comes from code that was not read' } as const;

export const MAX_CANDIDATES = 10;
const NAMED_IN_NOTE = 5;

/** The cross-file calls from an entry point, in the order in which they are made. */
export interface CallChain {
  passages: Passage[];
  /** The paths of the files that it passes. */
  files: string[];
  /** The places of the functions that it passes. */
  reached: string[];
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

export function namedFew(names: string[]): string {
  return listed(names, NAMED_IN_NOTE);
}

class Walk {
  readonly unfinished = new Set<Definition>();
  private readonly gaps = new Map<string, { call: UnresolvedCall; unless?: Definition }>();
  private readonly cutOff = new Map<Step, string>();
  private readonly drawn = new Map<Step, Set<Definition>>();
  private readonly shallowestVisit = new Map<CallNode, number>();
  private readonly latestVisit = new Map<Definition, number>();
  private readonly shown = new Set<Definition>();
  private readonly running = new Set<Definition>();
  private visits = 0;
  private mostMessages = 0;
  messages = 0;
  readonly passages: Passage[];

  constructor(
    roots: CallNode[],
    private readonly maxDepth: number,
    private readonly nameOf: (path: string) => string,
    private readonly repeats: boolean,
  ) {
    const position = { depth: 0, inHandler: false, onlyNew: !repeats };
    this.passages = roots.map((root) => ({
      frames: [],
      callee: placeKey(root.definition),
      inner: this.visit(root, position),
    }));
  }

  get isTooLong(): boolean {
    if (!this.repeats) return false;
    return this.mostMessages > MAX_REPEATING_MESSAGES || this.visits > MAX_REPEATING_VISITS;
  }

  get neverDrawn(): string[] {
    const sites = [...this.cutOff].filter(([step]) => !this.drawn.has(step));
    return sites.map(([, description]) => description);
  }

  get files(): string[] {
    return [...new Set([...this.latestVisit.keys()].map(({ file }) => file))];
  }

  get reached(): string[] {
    return [...this.latestVisit.keys()].map(placeKey);
  }

  get unresolved(): UnresolvedCall[] {
    const open = [...this.gaps.values()].filter(
      ({ unless }) => !unless || !this.latestVisit.has(unless),
    );
    return open.map(({ call }) => call);
  }

  private visit(node: CallNode, position: Position): Passage[] {
    const { definition, edges } = node;
    const isRecursive = this.running.has(definition);
    const onlyNew = position.onlyNew || isRecursive;
    const shallowest = this.shallowestVisit.get(node) ?? Infinity;
    if (this.isTooLong || (onlyNew && shallowest <= position.depth)) return [];
    this.shallowestVisit.set(node, Math.min(shallowest, position.depth));
    this.latestVisit.set(definition, ++this.visits);
    this.noteUnresolved(node);

    this.running.add(definition);
    const passages: Passage[] = [];
    const byStep = groupBy(edges, ({ step }) => step);
    let visitsBeforeCall = this.visits;
    let latestCall: Step | undefined;
    let isReread = false;
    for (const edge of edges) {
      const rivals = (edge.step && byStep.get(edge.step)) ?? [edge];
      if (edge === rivals[0]) isReread = rivals.every((one) => this.isReread(one));
      const variants = rivals.filter(({ target }) => target.definition === edge.target.definition);
      // One method that several kinds of object share is one arrow.
      if (edge !== variants[0]) continue;
      if (edge.manner === 'callback') {
        const ranDuringCall =
          (this.latestVisit.get(edge.target.definition) ?? 0) > visitsBeforeCall;
        if (ranDuringCall && edge.step?.kind === 'callback' && edge.step.handedTo === latestCall)
          continue;
      } else if (edge.step !== latestCall) {
        [latestCall, visitsBeforeCall] = [edge.step, this.visits];
      }
      const targets = variants.map(({ target }) => target);
      const passage = this.follow(definition, edge, targets, { ...position, onlyNew }, isReread);
      if (!passage) continue;
      const choice = -1 - edges.indexOf(rivals[0] ?? edge);
      // A call that can reach several targets reaches one of them each time.
      if (rivals.length > variants.length) {
        const others = rivals.map(({ target }) => target).filter((one) => !targets.includes(one));
        passage.frames = [...passage.frames, this.targetFrame(choice, targets, others)];
      }
      passages.push(passage);
      if (
        edge.mayBeOutside &&
        rivals.length > variants.length &&
        variants.includes(rivals.at(-1) ?? edge)
      ) {
        const frames = [...(edge.step?.frames ?? []), { ...OUTSIDE_ARM, choice }];
        passages.push({ frames, outsideFrom: this.nameOf(definition.file), inner: [] });
      }
    }
    if (!isRecursive) this.running.delete(definition);
    return passages;
  }

  /** A property that is read again and again would crowd out the calls. */
  private isReread({ step, target }: CallEdge): boolean {
    return step?.kind === 'access' && !step.writes && this.shown.has(target.definition);
  }

  private targetFrame(choice: number, targets: CallNode[], others: CallNode[]): Frame {
    const nameOf = ({ definition, scope: { self } }: CallNode): string =>
      self?.name && !self.literal ? self.name : definition.name && qualifiedName(definition);
    const names = targets.map((target) => {
      const name = nameOf(target);
      const isShared = others.some((other) => nameOf(other) === name);
      const file = this.nameOf(target.definition.file);
      return name && !isShared ? name : `${name || 'a function'} in ${file}`;
    });
    return { kind: 'branch', choice, label: `it is ${[...new Set(names)].join(' or ')}` };
  }

  /** What one function does for these kinds of object, with an arm for each way in which it differs. */
  private visitEach(targets: CallNode[], position: Position): Passage[] {
    const [only] = targets;
    if (only && targets.length === 1) return this.visit(only, position);
    const stories = new Map<string, { inner: Passage[]; targets: CallNode[] }>();
    for (const target of targets) {
      const { messages } = this;
      const inner = this.visit(target, position);
      const key = storyKey(inner);
      // Where only new calls are drawn, having none does not show a difference.
      const same =
        stories.get(key) ?? (position.onlyNew && !key ? [...stories.values()][0] : undefined);
      if (same) this.messages = messages;
      if (same) same.targets.push(target);
      else stories.set(key, { inner, targets: [target] });
    }
    return [...stories.values()].flatMap(({ inner, targets: own }) =>
      stories.size === 1
        ? inner
        : [{ frames: [this.targetFrame(0, own, [])], isVariant: true, inner }],
    );
  }

  private noteUnresolved({ definition, unresolved, finished }: CallNode): void {
    const from = this.nameOf(definition.file);
    if (!finished) this.unfinished.add(definition);
    for (const { label, line, methods, unlessDrawn } of unresolved) {
      const candidates = methods
        .slice(0, MAX_CANDIDATES)
        .map((method) => `${this.nameOf(method.file)}:${qualifiedName(method)}`);
      const unless = unlessDrawn ? methods[0] : undefined;
      this.gaps.set(`${from}:${line}:${label}`, {
        call: { from, label, line, candidates },
        unless,
      });
    }
  }

  private follow(
    caller: Definition,
    edge: CallEdge,
    targets: CallNode[],
    outer: Position,
    isReread: boolean,
  ): Passage | undefined {
    const { step, target, label, inferred, exception } = edge;
    const { definition } = target;
    const [from, to] = [this.nameOf(caller.file), this.nameOf(definition.file)];
    const { line } = step ?? caller;
    const frames = step?.frames ?? [];
    const inHandler =
      outer.inHandler || frames.some(({ kind, after }) => kind === 'handler' && !after);
    const async = definition.kind === 'function' && definition.async;
    const call = { from, to, label, line, async, inferred, in_handler: inHandler };
    const recursion = step && this.running.has(definition) ? call : undefined;
    const passage = {
      frames,
      callee: placeKey(definition),
      recursion,
      exception: exception ? label : undefined,
    };
    const messagesBefore = this.messages;
    if (definition.file === caller.file) {
      const inner = this.visitEach(targets, { ...outer, inHandler });
      if (recursion && this.messages === messagesBefore) return { ...passage, inner: [] };
      return inner.length > 0 ? { ...passage, inner } : undefined;
    }
    if (outer.depth === this.maxDepth) {
      if (step) this.cutOff.set(step, `${label} at ${from}:${line}`);
      return undefined;
    }

    const wasDrawn = step !== undefined && this.drawn.get(step)?.has(definition) === true;
    if (step) this.drawn.set(step, (this.drawn.get(step) ?? new Set()).add(definition));
    const { onlyNew } = outer;
    const inner = this.visitEach(targets, { inHandler, onlyNew, depth: outer.depth + 1 });
    const isLeaf = this.messages === messagesBefore;
    if (isLeaf && (isReread || edge.manner === 'implicit' || (onlyNew && wasDrawn)))
      return undefined;

    this.shown.add(definition);
    this.mostMessages = Math.max(this.mostMessages, ++this.messages);
    return { ...passage, call, inner: recursion && isLeaf ? [] : inner };
  }
}

/** The work of this walk grows only with the code, so it is the one to try at each depth. */
export function countMessages(roots: CallNode[], depth: number): number {
  return new Walk(roots, depth, String, false).messages;
}

/**
 * Depth-first. Same-file helpers are followed but not drawn, and do not count as depth.
 * The depth is lowered until there are at most `maxMessages`. `wanted` is what it was at first.
 */
export function walkCalls(
  roots: CallNode[],
  maxDepth: number,
  nameOf: (path: string) => string,
  maxMessages = Infinity,
  wanted = maxDepth,
): CallChain {
  const notes: string[] = [];
  let walk = new Walk(roots, maxDepth, nameOf, false);
  if (walk.messages > maxMessages && maxDepth > 1)
    return walkCalls(roots, maxDepth - 1, nameOf, maxMessages, wanted);
  const whole = walk.messages <= MAX_REPEATING_MESSAGES && new Walk(roots, maxDepth, nameOf, true);
  if (whole && !whole.isTooLong) walk = whole;
  else
    notes.push('The flow is long, so each call is drawn only the first time that it is reached.');
  if (walk.neverDrawn.length > 0) {
    const advice =
      maxDepth < wanted
        ? `The depth was lowered from ${wanted} to ${maxDepth}, to keep the diagram readable. Set max_depth to ${maxDepth + 1} or more`
        : `Max depth exceeded: truncated at depth ${maxDepth}. Raise max_depth`;
    notes.push(`${advice} to draw ${namedFew(walk.neverDrawn)}.`);
  }
  const unread = [...walk.unfinished].map(
    (one) => `${nameOf(one.file)}:${qualifiedName(one) || one.line}`,
  );
  if (unread.length > 0) notes.push(`Not read to the end: ${namedFew(unread)}.`);
  const { passages, files, reached, unresolved } = walk;
  return { passages, files, reached, unresolved, notes };
}
