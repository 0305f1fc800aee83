import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { executeChild, isCancellation, log, proxyActivities } from '@temporalio/workflow';
import type { DigestActivities, DigestOrder } from '../../activities/inbox/digest.js';
import { reasonOf } from '../contracts/failures.js';
import { workflowIdFor } from '../contracts/ids.js';
import { DIGEST_ACTIVITY_QUEUE, type DigestReport } from '../contracts/inbox.js';
import { WORKFLOW_TASK_TIMEOUT } from '../contracts/queues.js';

/** The workflows of these people share the main queue with work that someone is waiting for. */
const PEOPLE_AT_ONCE = 20;

const { planDigest, mailDigest } = proxyActivities<DigestActivities>({
  taskQueue: DIGEST_ACTIVITY_QUEUE,
  startToCloseTimeout: '10 minutes',
  heartbeatTimeout: '30 seconds',
  // About three hours in all.
  retry: { initialInterval: '2 seconds', maximumInterval: '15 minutes', maximumAttempts: 20 },
});

/** Started by the Schedule. Running it again reaches only those whom it has not reached today. */
export async function dailyDigest(): Promise<DigestReport> {
  const { date, workingDay, recipients, warnings } = await planDigest();
  const sent: string[] = [];

  const queue = [...recipients];
  async function workThroughQueue(): Promise<void> {
    for (let login = queue.shift(); login !== undefined; login = queue.shift()) {
      try {
        if (await onceToday({ login, date })) sent.push(login);
      } catch (error) {
        if (isCancellation(error)) throw error;
        warnings.push(`The digest did not reach ${login}: ${reasonOf(error)}`);
      }
    }
  }
  await Promise.all(Array.from({ length: PEOPLE_AT_ONCE }, workThroughQueue));

  for (const warning of warnings) log.warn(warning);
  return { date, working_day: workingDay, sent: sent.sort(), warnings };
}

/** Its id is the record that this person has had this day's digest. */
export function personalDigest(order: DigestOrder): Promise<boolean> {
  return mailDigest(order);
}

async function onceToday(order: DigestOrder): Promise<boolean> {
  try {
    return await executeChild(personalDigest, {
      workflowId: workflowIdFor('digest', order.login.toLowerCase(), order.date),
      workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
      args: [order],
    });
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
    throw error;
  }
}
