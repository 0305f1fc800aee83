import { startChild, workflowInfo } from '@temporalio/workflow';
import type { Watch } from '../../activities/round/pull/following.js';
import type { IssueChange, PollCursor } from '../../domain/forge.js';
import { failureOf, isRunningAlready } from '../contracts/failures.js';
import { followIssueId } from '../contracts/round.js';
import { pacedWritesUntilDone, triedEightTimes, triedThreeTimes } from './activities.js';
import { updateCheck } from './check.js';
import { startFollowing } from './pulls.js';

interface PollResult {
  cursor?: PollCursor;
  watch?: Watch;
  /** Issues that changed while they were being followed, or that had to wait for the next poll. */
  again: IssueChange[];
  /** The commits in a merge queue that have their check. */
  passed?: string[];
}

/** Temporal limits the children of one workflow. */
const FOLLOWED_PER_POLL = 200;

/** One poll for all rounds. Its Schedule hands each run the result of the last that succeeded. */
export async function pollRounds(): Promise<PollResult> {
  const last = workflowInfo().lastResult as PollResult | undefined;
  const documents = failureOf(() => triedThreeTimes.pollDocuments());
  const {
    cursor,
    watch,
    unrouted,
    queued = [],
  } = await triedThreeTimes.pollIssues(last?.cursor, last?.watch).finally(() => documents);
  const issues = new Map(
    [...(last?.again ?? []), ...unrouted].map((one) => [followIssueId(one), one]),
  );
  const due = [...issues.values()];
  const again = due.splice(FOLLOWED_PER_POLL);
  for (const issue of due) if (!(await follow(issue, watch))) again.push(issue);

  const passed = queued.filter((commit) => last?.passed?.includes(commit));
  for (const commit of queued.filter((one) => !passed.includes(one))) {
    if (!(await failureOf(() => updateCheck({ commit, otherwise: 'pass' }, true))))
      passed.push(commit);
  }
  return { cursor, watch, again, passed };
}

/** False if it is being followed already. */
async function follow(issue: IssueChange, watch: Watch | undefined): Promise<boolean> {
  const { number, repository } = issue;
  if (issue.isPull) return startFollowing({ number, repository, watchedSince: watch?.since });
  const start = startChild(followIssue, {
    workflowId: followIssueId(issue),
    args: [issue],
    parentClosePolicy: 'ABANDON',
  });
  return !(await isRunningAlready(start));
}

/**
 * For an issue that is no open round's own: a linked issue, or that of a closed round. Only one
 * runs per issue, so that no two post the same reply at once.
 */
export async function followIssue(issue: IssueChange): Promise<void> {
  for (const { key, body } of await triedEightTimes.routeIssue(issue)) {
    await pacedWritesUntilDone.postReply(issue.number, key, body, issue);
  }
}
