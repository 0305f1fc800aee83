import {
  continueAsNew,
  getExternalWorkflowHandle,
  log,
  setHandler,
  sleep,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import type { FollowedPull } from '../../activities/round/pull/following.js';
import { conflict } from '../../domain/errors.js';
import { decide } from '../../domain/round/decide.js';
import { failureOf, isRunningAlready, reasonOf } from '../contracts/failures.js';
import { followPullId, newsSignal, ROUND_WORKFLOW, roundWorkflowId } from '../contracts/round.js';
import { triedThreeTimes } from './activities.js';
import { updateCheck } from './check.js';
import { pauseAfter } from './jobs.js';
import { now, runOptions, type Start } from './live-round.js';

/**
 * Gives a pull request its check, and a round if it needs one. No later poll would report it again,
 * so this goes on until it has succeeded. Only one runs for a pull request.
 */
export async function followPull(pull: FollowedPull): Promise<void> {
  let hasNews = false;
  setHandler(newsSignal, () => void (hasNews = true));
  for (let failures = 0; !workflowInfo().continueAsNewSuggested;) {
    hasNews = false;
    const failure = await failureOf(() => follow(pull));
    if (!failure && !hasNews) return;
    failures = failure ? failures + 1 : 0;
    if (!failure) continue;
    log.warn(`Pull request ${pull.number} could not be checked`, { reason: reasonOf(failure) });
    await pauseAfter(failure, failures, () => hasNews);
  }
  await continueAsNew<typeof followPull>(pull);
}

/** False if it is being followed already. That run is told to look again. */
export async function startFollowing(pull: FollowedPull): Promise<boolean> {
  const workflowId = followPullId(pull);
  const start = startChild(followPull, { workflowId, args: [pull], parentClosePolicy: 'ABANDON' });
  if (!(await isRunningAlready(start))) return true;
  await failureOf(() => getExternalWorkflowHandle(workflowId).signal(newsSignal, {}));
  return false;
}

async function follow(pull: FollowedPull): Promise<void> {
  for (;;) {
    const { head, planned, refusal } = await triedThreeTimes.routePull(pull);
    if (head && !planned) await updateCheck({ commit: head, refusal });
    if (refusal) throw conflict('round_refused', refusal);
    if (!planned) return;

    const { round } = decide(planned.round, { kind: 'warned', warnings: planned.warnings }, now());
    const start: Start = { saved: { round, outbox: [], carried: [] } };
    const opening = startChild(ROUND_WORKFLOW, {
      ...runOptions(start),
      workflowId: roundWorkflowId(round.document),
      args: [start],
      parentClosePolicy: 'ABANDON',
    });
    // The round sets the check from here on.
    if (!(await isRunningAlready(opening))) return;
    // The last round is just leaving, or one is being opened by hand.
    await sleep('1s');
  }
}
