import {
  condition,
  continueAsNew,
  getExternalWorkflowHandle,
  log,
  setHandler,
  sleep,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import type { FollowedPull, PullRoute } from '../../activities/round/pull/following.js';
import { conflict } from '../../domain/errors.js';
import { decide } from '../../domain/round/decide.js';
import { failureOf, isRunningAlready, reasonOf } from '../contracts/failures.js';
import {
  followPullId,
  lookAgainSignal,
  ROUND_WORKFLOW,
  roundWorkflowId,
} from '../contracts/round.js';
import { triedThreeTimes } from './activities.js';
import { updateCheck } from './check.js';
import { pauseAfter } from './jobs.js';
import { now, runOptions, type Start } from './live-round.js';

const LONGEST_WATCH = '30 days';

/**
 * Gives a pull request its check, and a round if it needs one. No later poll would report it again,
 * so this goes on until it has succeeded. Only one runs for a pull request.
 *
 * `held` is a commit that it keeps from passing without having a round, as a draft does. Another
 * pull request may share that commit, which needs a new check once this one has moved on.
 */
export async function followPull(pull: FollowedPull, held?: string): Promise<void> {
  let hasNews = false;
  setHandler(lookAgainSignal, (watch = pull.watch) => {
    pull = { ...pull, watch };
    hasNews = true;
  });
  const follow = async (): Promise<void> => {
    const { head, isHolding, refusal } = await route(pull);
    if (head) await updateCheck({ commit: head, refusal });
    if (held && held !== head) await updateCheck({ commit: held });
    held = isHolding ? head : undefined;
    if (refusal) throw conflict('round_refused', refusal);
  };

  for (let failures = 0; !workflowInfo().continueAsNewSuggested;) {
    hasNews = false;
    const failure = await failureOf(follow);
    failures = failure ? failures + 1 : 0;
    if (failure) {
      log.warn(`Pull request ${pull.number} could not be checked`, { reason: reasonOf(failure) });
      await pauseAfter(failure, failures, () => hasNews);
      continue;
    }
    if (held) await condition(() => hasNews, LONGEST_WATCH);
    if (!hasNews) return;
  }
  await continueAsNew<typeof followPull>(pull, held);
}

/** If it is being followed already, that run is told to look again. */
export async function startFollowing(pull: FollowedPull): Promise<void> {
  const workflowId = followPullId(pull);
  const start = (): Promise<unknown> =>
    startChild(followPull, { workflowId, args: [pull], parentClosePolicy: 'ABANDON' });
  const tell = (): Promise<void> =>
    getExternalWorkflowHandle(workflowId).signal(lookAgainSignal, pull.watch);
  // It may end between the two.
  while ((await isRunningAlready(start())) && (await failureOf(tell)));
}

/** Starts the round that is due, if any. That sets the check from then on, so no head is given. */
async function route(pull: FollowedPull): Promise<PullRoute> {
  const { planned, ...routed } = await triedThreeTimes.routePull(pull);
  if (!planned) return routed;
  const { round } = decide(planned.round, { kind: 'warned', warnings: planned.warnings }, now());
  const start: Start = { saved: { round, outbox: [], carried: [] } };
  const opening = startChild(ROUND_WORKFLOW, {
    ...runOptions(start),
    workflowId: roundWorkflowId(round.document),
    args: [start],
    parentClosePolicy: 'ABANDON',
  });
  if (!(await isRunningAlready(opening))) return {};
  // The last round is just leaving, or one is being opened by hand.
  await sleep('1s');
  return route(pull);
}
