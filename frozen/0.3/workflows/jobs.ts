import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  condition,
  isCancellation,
  log,
  sleep,
  TemporalFailure,
} from '@temporalio/workflow';
import { msToNumber } from '@temporalio/common';
import { PlenumError } from '../../../domain/errors.js';
import { type RoundState, setWarning } from '../domain/state.js';
import { reasonOf } from '../../../workflows/contracts/failures.js';
import { halt, isPastHistory } from './replay.js';

const LONGEST_PAUSE_MS = 5 * 60 * 1000;

/** One duty of a round. What is left to do is in the state, so a job can stop between any two steps. */
export interface Job {
  /** Starts the warning that a failure gives. */
  trouble: string;
  isDue(): boolean;
  step(failuresInARow: number): Promise<void>;
  /** Changes when there is reason to try again before the pause is over. */
  urgency?(): number;
}

/** Runs the jobs side by side until `until` ends, then lets each finish the step that it is in. */
export async function runJobs(
  state: RoundState,
  jobs: Job[],
  { until, afterStep }: { until(): Promise<unknown>; afterStep?(): void },
): Promise<void> {
  const scope = new CancellationScope();
  const running = scope.run(() =>
    Promise.all(jobs.map((job) => keepDoing(state, job, scope, afterStep))),
  );
  await Promise.race([until(), running]);
  scope.cancel();
  await running;
}

async function keepDoing(
  state: RoundState,
  job: Job,
  scope: CancellationScope,
  afterStep?: () => void,
): Promise<void> {
  let failures = 0;
  try {
    while (!scope.consideredCancelled) {
      await condition(() => job.isDue());
      const urgency = job.urgency?.();
      const failure = await failureOf(() => job.step(failures));
      if (failure && scope.consideredCancelled) return;
      setWarning(state, job.trouble, failure && `${job.trouble}: ${reasonOf(failure)}`);
      afterStep?.();
      failures = failure ? failures + 1 : 0;
      if (!failure) continue;
      log.warn(job.trouble, { reason: reasonOf(failure) });
      const demanded = demandedDelayMs(failure);
      if (demanded > 0) await sleep(demanded);
      const pause = Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS);
      await condition(() => job.urgency?.() !== urgency, pause);
    }
  } catch (error) {
    if (!isCancellation(error)) throw error;
  }
}

/** Anything else is a bug, which must fail the workflow task and not pass for an outage. */
export async function failureOf(work: () => Promise<unknown>): Promise<Error | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (error instanceof ActivityFailure && isPastHistory()) return halt();
    if (error instanceof TemporalFailure || error instanceof PlenumError) return error;
    throw error;
  }
}

function demandedDelayMs(failure: Error): number {
  const cause = failure instanceof ActivityFailure ? failure.cause : undefined;
  return cause instanceof ApplicationFailure ? msToNumber(cause.nextRetryDelay ?? 0) : 0;
}
