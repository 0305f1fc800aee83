import { startChild, workflowInfo } from '@temporalio/workflow';
import type { IssueChange, PollCursor } from '../../domain/forge.js';
import { failureOf, isRunningAlready } from '../contracts/failures.js';
import { followIssueId } from '../contracts/round.js';
import { pacedWritesUntilDone, triedEightTimes, triedThreeTimes } from './activities.js';

interface PollResult {
  cursor?: PollCursor;
  /** Issues that changed while they were being followed. */
  again: IssueChange[];
}

/** One poll for all rounds. Its Schedule hands each run the result of the last that succeeded. */
export async function pollRounds(): Promise<PollResult> {
  const last = workflowInfo().lastResult as PollResult | undefined;
  const documents = failureOf(() => triedThreeTimes.pollDocuments());
  const { cursor, unrouted } = await triedThreeTimes
    .pollIssues(last?.cursor)
    .finally(() => documents);
  const issues = new Map(
    [...(last?.again ?? []), ...unrouted].map((one) => [followIssueId(one), one]),
  );
  const again: IssueChange[] = [];
  for (const [workflowId, issue] of issues) {
    const start = startChild(followIssue, {
      workflowId,
      args: [issue],
      parentClosePolicy: 'ABANDON',
    });
    if (await isRunningAlready(start)) again.push(issue);
  }
  return { cursor, again };
}

/**
 * For an issue that is no open round's own: a linked issue, or that of a closed round. Only one
 * runs per issue, so that no two post the same reply at once.
 */
export async function followIssue(issue: IssueChange): Promise<void> {
  for (const reply of await triedEightTimes.routeIssue(issue)) {
    await pacedWritesUntilDone.postReply(issue, reply);
  }
}
