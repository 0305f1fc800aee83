import { proxyActivities } from '@temporalio/workflow';
import { GITHUB_WRITES_QUEUE } from '../contracts/round.js';

const { grantWrite } = proxyActivities<{ grantWrite(): Promise<void> }>({
  taskQueue: GITHUB_WRITES_QUEUE,
  scheduleToCloseTimeout: '10s',
  // A person may be waiting for this commit, so it goes before the edits of issues.
  priority: { priorityKey: 1 },
});

/** Ends when the paced queue has room for one more write. */
export async function githubWritePermit(): Promise<void> {
  await grantWrite();
}
