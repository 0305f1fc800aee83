import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress } from '../../domain/run.js';
import { progressQuery } from '../../workflows/contracts/runs.js';
import type { ApiContext } from '../context.js';
import { promptly } from '../deadlines.js';
import { findRun, viewRun, type KnownRun } from './runs.js';

const POLL_MS = 250;

/** Steps are a courtesy: while no worker answers, the stream goes on without them. */
async function stepsFrom(
  { temporal }: ApiContext,
  run: KnownRun,
  index: number,
): Promise<Progress[]> {
  const handle = temporal.workflow.getHandle(run.workflowId, run.runId);
  return promptly(temporal, () => handle.query(progressQuery, index)).catch(() => []);
}

/** A `progress` event for each step from `firstStep` on, then `done` with the finished run. */
export async function* runEvents(
  context: ApiContext,
  id: string,
  firstStep: number,
  closing: AbortSignal,
): AsyncGenerator<string> {
  let next = firstStep;
  while (!closing.aborted) {
    // Also keeps proxies from closing a quiet stream, and shows whether the client is still there.
    yield ':\n\n';
    const run = await findRun(context, id);
    for (const step of await stepsFrom(context, run, next)) {
      yield `id: ${next++}\nevent: progress\ndata: ${JSON.stringify(step)}\n\n`;
    }
    if (!run.isRunning) {
      yield `event: done\ndata: ${JSON.stringify(await viewRun(context, run))}\n\n`;
      return;
    }
    await sleep(POLL_MS);
  }
}
