import { setImmediate } from 'node:timers/promises';
import { buildCallGraph } from '../../domain/flow/call-graph.js';
import { findEntryPoint } from '../../domain/flow/entry-point.js';
import { Feature, type Checker } from '../../domain/flow/feature.js';
import { walkCalls, type CallChain } from '../../domain/flow/walk.js';
import type { Language, Sources } from './language.js';
import { outlineFiles } from './syntax.js';

export interface AnalysisJob extends Sources {
  entry: { file: string; symbol: string };
  maxDepth: number;
  /** What the result calls each path. */
  names: Record<string, string>;
}

export interface Analysis {
  /** Undefined if the entry point is not in its file. */
  chain?: CallChain;
  notes: string[];
  syntaxErrors: { file: string; line: number }[];
}

/** `onProgress` is called for each file that is read and each answer of the checker. */
export async function analyze(
  language: Language,
  job: AnalysisJob,
  scratch: string,
  onProgress: () => void,
): Promise<Analysis> {
  const outlines = await outlineFiles(language, job.files, onProgress);
  const nameOf = (path: string): string => job.names[path] ?? path;
  const syntaxErrors = outlines.flatMap(({ file, syntaxErrorLine: line }) =>
    line ? [{ file: nameOf(file), line }] : [],
  );
  const entryOutline = outlines.find(({ file }) => file === job.entry.file);
  const entry = entryOutline && findEntryPoint(entryOutline, job.entry.symbol);
  if (!entry) return { notes: [], syntaxErrors };

  const checker = await language.startChecker({ ...job, outlines, scratch });
  const declarationsOf: Checker['declarationsOf'] = async (name) => {
    const places = await checker.declarationsOf(name);
    onProgress();
    // A checker in this process never waits, so the parent's death would go unnoticed.
    await setImmediate();
    return places;
  };
  const feature = new Feature(outlines, { declarationsOf }, language.builtinMethods);
  const roots = await buildCallGraph(feature, entry.definitions, job.maxDepth);
  return { chain: walkCalls(roots, job.maxDepth, nameOf), notes: entry.notes, syntaxErrors };
}
