import { type ActivityOptions, proxyActivities } from '@temporalio/workflow';
import type { AdviceActivities } from '../../activities/round/advice.js';
import type { RoundActivities } from '../../activities/round/index.js';
import type { IssueWrites } from '../../activities/round/messages.js';
import { GITHUB_WRITES_QUEUE, ROUND_AGENTS_QUEUE } from '../contracts/round.js';

const USUAL = {
  startToCloseTimeout: '10m',
  heartbeatTimeout: '8s',
  // A round that continues as new must learn whether a message went out, or it would send it again.
  cancellationType: 'WAIT_CANCELLATION_COMPLETED',
} satisfies ActivityOptions;

const attempts = (maximumAttempts: number): ActivityOptions['retry'] => ({
  maximumAttempts,
  initialInterval: '500ms',
  maximumInterval: '30s',
});

/** For work that a person waits for, and hears about if it fails. */
export const persistently = proxyActivities<RoundActivities>({ ...USUAL, retry: attempts(8) });

/** For a round's jobs, which show a failure as a warning and try again by themselves. */
export const once = proxyActivities<RoundActivities>({ ...USUAL, retry: attempts(1) });
export const briefly = proxyActivities<RoundActivities>({ ...USUAL, retry: attempts(3) });

export const github = proxyActivities<IssueWrites>({
  ...USUAL,
  taskQueue: GITHUB_WRITES_QUEUE,
  retry: attempts(3),
});

export const githubUntilDone = proxyActivities<IssueWrites>({
  ...USUAL,
  taskQueue: GITHUB_WRITES_QUEUE,
  retry: attempts(Infinity),
});

export const advisers = proxyActivities<AdviceActivities>({
  ...USUAL,
  taskQueue: ROUND_AGENTS_QUEUE,
  startToCloseTimeout: '65m',
  retry: attempts(5),
});
