import { CancellationScope, condition, workflowInfo } from '@temporalio/workflow';
import type { RoundState } from '../../domain/round/state.js';
import { askAgents } from './advice.js';
import { deliverOutbox } from './delivery.js';
import { type Job, runJobs, until } from './jobs.js';
import { listenToVenue } from './listening.js';
import { continueWith, type LiveRound } from './live-round.js';

/** Far below Temporal's limits, so that a round that was not in memory is soon replayed. */
const EVENTS_PER_RUN = 1000;
const BYTES_PER_RUN = 6 * 1024 * 1024;

/**
 * Runs `process` beside the jobs that every stage needs. Once the history is long, it stops them
 * all, and the round goes on in a new run, whose process passes over the stages that are done.
 */
export async function serve(round: LiveRound, process: () => Promise<void>): Promise<void> {
  // Cancelling the workflow, as in the Temporal UI, cancels the round and still leaves a record.
  CancellationScope.current().cancelRequested.catch(() =>
    round.takeInTurn({ kind: 'abandoned', why: 'its workflow was cancelled' }),
  );
  await CancellationScope.nonCancellable(async () => {
    const jobs = [listenToVenue(round), ...askAgents(round), ...deliverOutbox(round)];
    await runJobs(round, jobs, () => until(() => condition(historyIsLong), process));
    await round.windDown();
    if (round.state.record === undefined) await continueWith({ saved: round.saved });
  });
}

/** Does a stage's own job for as long as the round is in that stage. */
export async function stage(
  round: LiveRound,
  name: RoundState['stage'],
  job: (round: LiveRound) => Job,
): Promise<void> {
  const isOver = (): boolean => round.state.stage !== name || round.state.closing !== undefined;
  if (!isOver()) await runJobs(round, [job(round)], () => condition(isOver));
}

function historyIsLong(): boolean {
  const { historyLength, historySize, continueAsNewSuggested } = workflowInfo();
  return continueAsNewSuggested || historyLength > EVENTS_PER_RUN || historySize > BYTES_PER_RUN;
}
