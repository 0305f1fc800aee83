import { proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../../activities/round/index.js';
import { FORGE_WRITES_QUEUE } from '../contracts/round.js';

const { grantWrite } = proxyActivities<Activities<'forgeWrites'>>({
  taskQueue: FORGE_WRITES_QUEUE,
  scheduleToCloseTimeout: '10s',
  // A person may be waiting for this commit, so it goes before the edits of issues.
  priority: { priorityKey: 1 },
});

/** Ends when the paced queue has had room for all the writes of one commit. */
export async function writePermit(writes = 1): Promise<void> {
  await Promise.all(Array.from({ length: writes }, () => grantWrite()));
}
