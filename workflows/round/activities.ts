import { type ActivityOptions, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../../activities/round/index.js';
import { FORGE_WRITES_QUEUE, ROUND_AGENTS_QUEUE } from '../contracts/round.js';

export function tries(maximumAttempts: number, taskQueue?: string): ActivityOptions {
  return {
    taskQueue,
    startToCloseTimeout: '10m',
    heartbeatTimeout: '8s',
    // A round that continues as new must learn whether a message went out, or it would send it again.
    cancellationType: 'WAIT_CANCELLATION_COMPLETED',
    retry: { maximumAttempts, initialInterval: '500ms', maximumInterval: '30s' },
  };
}

/** For work that a person waits for, and hears about if it fails. */
export const triedEightTimes = proxyActivities<Activities<'rounds'>>(tries(8));

/** For work that nobody waits for, and that must not be lost. */
export const triedUntilDone = proxyActivities<Activities<'rounds'>>(tries(Infinity));

/** For a round's jobs, which show a failure as a warning and try again by themselves. */
export const triedOnce = proxyActivities<Activities<'rounds'>>(tries(1));
export const triedThreeTimes = proxyActivities<Activities<'rounds'>>(tries(3));

export const pacedWrites = proxyActivities<Activities<'forgeWrites'>>(tries(3, FORGE_WRITES_QUEUE));
export const pacedWritesUntilDone = proxyActivities<Activities<'forgeWrites'>>(
  tries(Infinity, FORGE_WRITES_QUEUE),
);

export const advisers = proxyActivities<Activities<'advice'>>({
  ...tries(5, ROUND_AGENTS_QUEUE),
  startToCloseTimeout: '65m',
  cancellationType: 'TRY_CANCEL',
});
