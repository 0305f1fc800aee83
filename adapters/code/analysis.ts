import { setImmediate } from 'node:timers/promises';
import { buildCallGraph, OutOfTime, type Limits } from '../../domain/flow/call-graph.js';
import { entriesNamed, findEntries, symbolOf } from '../../domain/flow/entries.js';
import { findStart } from '../../domain/flow/entry-point.js';
import { Feature, type Checker } from '../../domain/flow/feature.js';
import type { Entry } from '../../domain/flow/frameworks/routing.js';
import type { Destination } from '../../domain/flow/imports.js';
import { Names } from '../../domain/flow/names.js';
import type { Outline } from '../../domain/flow/outline.js';
import type { FlowEntry } from '../../domain/flow/result.js';
import { withUndrawn } from '../../domain/flow/undrawn.js';
import { countMessages, walkCalls, type CallChain } from '../../domain/flow/walk.js';
import type { Language, Sources } from './language.js';
import { outlineFiles, withinStack } from './syntax.js';

/** Where the depth may be lowered, a diagram with more participants than this is too wide to read. */
const MAX_UNCHOSEN_FILES = 25;

export interface AnalysisJob extends Sources {
  /** Without it, only the routes and commands are listed. */
  flow?: {
    file: string;
    symbol: string;
    maxDepth: number;
    /** If it is given, the depth is lowered to keep the diagram readable. */
    maxMessages?: number;
    /** In epoch milliseconds. */
    deadline: number;
  };
  /** What the result calls each path. */
  names: Map<string, string>;
}

export interface Analysis {
  /** Undefined if the entry point is not in its file. */
  chain?: CallChain & { outOfTime: boolean };
  /** If there is no chain: the routes and commands, or those that may have been meant. */
  entries: FlowEntry[];
  /** The imports that lead to code that was not read, from the files that the flow passes. */
  openImports: { from: string; module: string; to: Destination; computed?: boolean }[];
  notes: string[];
  /** The first line of each file that could not be read. The fault may be the reader's. */
  syntaxErrors: { file: string; line: number }[];
}

export interface AnalysisProgress {
  filesRead: number;
  files: number;
  namesResolved: number;
}

/** Reports each answer, and gives up at the deadline, also in the middle of a question. */
function startTimedChecker(
  started: Promise<Checker>,
  deadline: number,
  onAnswer: () => void,
): Checker {
  const waiting = new Set<(error: Error) => void>();
  setTimeout(() => waiting.forEach((reject) => reject(new OutOfTime())), deadline - Date.now());
  const timed =
    (question: keyof Checker): Checker['declarationsOf'] =>
    async (place) => {
      // A checker in this process never waits, so the parent's death would go unnoticed.
      await setImmediate();
      if (Date.now() >= deadline) throw new OutOfTime();
      return new Promise((resolve, reject) => {
        waiting.add(reject);
        started
          .then(async (checker) => resolve((await checker[question]?.(place)) ?? []))
          .then(() => waiting.delete(reject))
          .then(onAnswer, reject);
      });
    };
  return { declarationsOf: timed('declarationsOf'), membersFilledBy: timed('membersFilledBy') };
}

/** A file whose code overflows the stack is marked as unread, and costs only its own entries. */
function entriesIn(outlines: Outline[], { imports }: Sources): Entry[] {
  const find = (some: Outline[]): Entry[] => findEntries(some, new Names(some, imports));
  const attempt = (some: Outline[]): Entry[] | undefined => withinStack(() => find(some));
  const entries = attempt(outlines);
  if (entries) return entries;
  const unread = outlines.filter((outline) => !attempt([outline]));
  for (const outline of unread) outline.syntaxErrorLine = 1;
  return find(outlines.filter((outline) => !unread.includes(outline)));
}

export async function analyze(
  language: Language,
  job: AnalysisJob,
  scratch: string,
  onProgress: (progress: AnalysisProgress) => void,
): Promise<Analysis> {
  const { flow } = job;
  const progress = { filesRead: 0, files: job.files.length, namesResolved: 0 };
  const count = (done: 'filesRead' | 'namesResolved') => () =>
    onProgress({ ...progress, [done]: ++progress[done] });
  // Pyright starts while the files are outlined.
  const started = flow && language.startChecker({ ...job, scratch });
  const outlines = await outlineFiles(language, job.files, count('filesRead'));
  const nameOf = (path: string): string => job.names.get(path) ?? path;
  const entries = entriesIn(outlines, job);
  const names = new Names(outlines, job.imports);
  const listed = (entry: Entry): FlowEntry => ({
    kind: entry.kind,
    file: nameOf(entry.file),
    symbol: symbolOf(entry),
    line: entry.line,
  });
  const syntaxErrors = outlines.flatMap(({ file, syntaxErrorLine: line }) =>
    line ? [{ file: nameOf(file), line }] : [],
  );
  const nothing = { entries: [], openImports: [], notes: [], syntaxErrors };
  if (!flow || !started) return { ...nothing, entries: entries.map(listed) };

  const outline = outlines.find(({ file }) => file === flow.file);
  const start = outline && findStart(outline, flow.symbol, entries, names);
  if (!start) {
    const elsewhere = entriesNamed(entries, flow.symbol);
    const meant =
      elsewhere.length > 0 ? elsewhere : entries.filter(({ file }) => file === flow.file);
    return { ...nothing, entries: meant.map(listed) };
  }

  const checker = startTimedChecker(started, flow.deadline, count('namesResolved'));
  const keepTime = (): void => {
    if (Date.now() >= flow.deadline) throw new OutOfTime();
    // Long work on known answers must not look like a checker that hangs.
    onProgress({ ...progress });
  };
  const feature = new Feature(outlines, names, checker, language.builtinMethods, keepTime);
  const { maxDepth, maxMessages } = flow;
  const limits: Limits | undefined =
    maxMessages === undefined
      ? undefined
      : {
          files: MAX_UNCHOSEN_FILES,
          isTooLong: (some, level) => countMessages(some, level) > maxMessages,
        };
  const graph = await buildCallGraph(feature, start.definitions, maxDepth, limits);
  const { roots, depth, outOfTime } = graph;
  const walked = walkCalls(roots, depth, nameOf, maxMessages, maxDepth);
  const framework = roots.find(({ definition }) => !outline.definitions.includes(definition));
  const chain = start.entry ? withUndrawn(walked, start.entry, framework, feature, nameOf) : walked;
  const openImports = outlines
    .filter(({ file }) => chain.files.includes(file))
    .flatMap((one) => names.openImportsOf(one))
    .map((one) => ({
      from: nameOf(one.file),
      module: one.specifier,
      to: names.destinationOf(one),
      computed: one.computed,
    }));
  return { ...nothing, chain: { ...chain, outOfTime }, openImports, notes: start.notes };
}
