// The program that `runAnalysis` starts. It leads a process group, which its checker is part of.
import { rmSync } from 'node:fs';
import { messageOf } from '../../domain/errors.js';
import { analyze, type AnalysisProgress } from './analysis.js';
import { LANGUAGES } from './languages.js';
import type { AnalysisOrder, AnalysisReport } from './run-analysis.js';

const PROGRESS_EVERY_MS = 100;

let lastProgress = 0;

function report(message: AnalysisReport): void {
  if (process.connected) process.send?.(message);
}

function reportProgress(progress: AnalysisProgress): void {
  if (performance.now() - lastProgress < PROGRESS_EVERY_MS) return;
  lastProgress = performance.now();
  report({ kind: 'progress', progress });
}

function reportFailure(error: unknown): void {
  report({ kind: 'failed', reason: messageOf(error) });
}

process.on('uncaughtException', reportFailure);

process.once('message', ({ languageName, job, scratch }: AnalysisOrder) => {
  // The parent was killed, so nobody else will clean up.
  process.once('disconnect', () => {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
  });
  const language = LANGUAGES.find(({ name }) => name === languageName);
  if (!language) return reportFailure(`no language is named ${languageName}`);
  analyze(language, job, scratch, reportProgress).then(
    (analysis) => report({ kind: 'done', analysis }),
    reportFailure,
  );
});
