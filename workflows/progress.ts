import { setHandler } from '@temporalio/workflow';
import type { Progress } from '../domain/run.js';
import { progressQuery } from './contracts/runs.js';

export type ReportProgress = (step: Progress) => void;

/** Call it first in a run's workflow. Steps are served by query, and add nothing to the history. */
export function trackProgress(): ReportProgress {
  const steps: Progress[] = [];
  setHandler(progressQuery, (from) => steps.slice(from));
  return (step) => void steps.push(step);
}
