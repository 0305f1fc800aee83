import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { startChild, workflowInfo } from '@temporalio/workflow';
import type { ChangedIssue } from '../../activities/round/poll.js';
import type { PollCursor } from '../../domain/tracker/issue.js';
import { followIssueId } from '../contracts/round.js';
import { briefly, githubUntilDone, persistently } from './activities.js';
import { failureOf } from './jobs.js';

interface Poll {
  cursor?: PollCursor;
  /** Issues that changed while they were being followed. */
  again: ChangedIssue[];
}

/** One poll for all rounds. Its Schedule hands each run the result of the last that succeeded. */
export async function pollRounds(): Promise<Poll> {
  const last = workflowInfo().lastResult as Poll | undefined;
  const documents = failureOf(() => briefly.pollDocuments());
  const { cursor, unrouted } = await briefly.pollIssues(last?.cursor).finally(() => documents);
  const issues = new Map([...(last?.again ?? []), ...unrouted].map((one) => [one.number, one]));
  const again: ChangedIssue[] = [];
  for (const issue of issues.values()) {
    try {
      await startChild(followIssue, {
        workflowId: followIssueId(issue.number),
        args: [issue],
        parentClosePolicy: 'ABANDON',
      });
    } catch (error) {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      again.push(issue);
    }
  }
  return { cursor, again };
}

/**
 * For an issue that is no open round's own: a linked issue, or that of a closed round. Only one
 * runs per issue, so that no two post the same reply at once.
 */
export async function followIssue(issue: ChangedIssue): Promise<void> {
  for (const { key, body } of await persistently.routeIssue(issue)) {
    await githubUntilDone.postReply(issue.number, key, body);
  }
}
