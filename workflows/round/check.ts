import { executeChild, proxyActivities, sleep } from '@temporalio/workflow';
import type { Activities } from '../../activities/round/index.js';
import type { CheckRequest } from '../../domain/round/effects.js';
import { isRunningAlready } from '../contracts/failures.js';
import { checkId, FORGE_WRITES_QUEUE } from '../contracts/round.js';
import { tries } from './activities.js';

/** A merge may be waiting for a round's check, so that goes before comments and edits. */
const URGENT = 1;

/** Its id is the lock: two that wrote for one commit at once could leave the older word last. */
export async function checkCommit(request: CheckRequest, isUrgent = false): Promise<void> {
  const priority = isUrgent ? { priorityKey: URGENT } : undefined;
  const options = { ...tries(3, FORGE_WRITES_QUEUE), priority };
  await proxyActivities<Activities<'forgeWrites'>>(options).writeCheck(request);
}

/** One that is under way may have read an older state, so this waits for a turn of its own. */
export async function updateCheck(request: CheckRequest, isUrgent = false): Promise<void> {
  const run = (): Promise<void> =>
    executeChild(checkCommit, {
      workflowId: checkId(request.commit),
      args: [request, isUrgent],
      parentClosePolicy: 'ABANDON',
      cancellationType: 'ABANDON',
    });
  while (await isRunningAlready(run())) await sleep('1s');
}
