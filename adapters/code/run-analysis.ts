import { fork, type ChildProcess } from 'node:child_process';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hasCode, unavailable } from '../../domain/errors.js';
import type { Analysis, AnalysisJob, AnalysisProgress } from './analysis.js';
import type { Language } from './language.js';

/** How long the checker may give no answer before it counts as hung. */
const SILENCE_MS = 60_000;

/** `.js` once built; `.ts` when the sources are run as they are. */
const EXTENSION = extname(import.meta.url);
const PROGRAM = fileURLToPath(new URL(`analysis-process${EXTENSION}`, import.meta.url));

export interface AnalysisOrder {
  languageName: string;
  job: AnalysisJob;
  scratch: string;
}

export interface Watch {
  signal?: AbortSignal;
  onProgress?(progress: AnalysisProgress): void;
}

export type AnalysisReport =
  | { kind: 'progress'; progress: AnalysisProgress }
  | { kind: 'done'; analysis: Analysis }
  | { kind: 'failed'; reason: string };

function startProcess(): ChildProcess {
  return fork(PROGRAM, {
    // A group of its own, so that one signal ends it together with its checker.
    detached: process.platform !== 'win32',
    execArgv: EXTENSION === '.ts' ? ['--import', 'tsx'] : [],
    env: {},
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
}

function endGroup(child: ChildProcess): void {
  try {
    if (process.platform === 'win32' || child.pid === undefined) child.kill('SIGKILL');
    else process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}

function awaitAnalysis(
  child: ChildProcess,
  { checkerName }: Language,
  { signal, onProgress }: Watch,
): Promise<Analysis> {
  let silence: NodeJS.Timeout;
  let abort: () => void;
  return new Promise<Analysis>((resolve, reject) => {
    const fail = (reason: string): void => {
      const detail = `${checkerName} failed while reading the code: ${reason}. Try again, or choose a smaller part of the code.`;
      reject(unavailable('checker_failed', detail));
    };
    silence = setTimeout(() => {
      const detail = `${checkerName} gave no answer for ${SILENCE_MS / 1000} s and was stopped. Try again, or choose a smaller part of the code.`;
      reject(unavailable('checker_timed_out', detail));
    }, SILENCE_MS);
    abort = () => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    child.on('error', (error) => fail(error.message));
    child.on('exit', (code, killedBy) => fail(`it ended with ${killedBy ?? `code ${code}`}`));
    child.on('message', (report: AnalysisReport) => {
      if (report.kind === 'progress') {
        silence.refresh();
        onProgress?.(report.progress);
      } else if (report.kind === 'done') resolve(report.analysis);
      else fail(report.reason);
    });
  }).finally(() => {
    clearTimeout(silence);
    signal?.removeEventListener('abort', abort);
  });
}

/**
 * Reads the code in another process, so that the caller's event loop stays free and a checker
 * that hangs can be ended. No process and no scratch file outlives the call.
 */
export async function runAnalysis(
  language: Language,
  job: AnalysisJob,
  watch: Watch,
): Promise<Analysis> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'plenum-flow-')));
  const child = startProcess();
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  try {
    const analysis = awaitAnalysis(child, language, watch);
    child.send({ languageName: language.name, job, scratch } satisfies AnalysisOrder);
    return await analysis;
  } finally {
    endGroup(child);
    await ended;
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
