import { defaultPayloadConverter } from '@temporalio/common';
import type { WorkflowInternalsInterceptor } from '@temporalio/workflow';
import { QUERY_IS_LATE, SETTLED_LENGTH_HEADER } from './contracts/late-queries.js';

/**
 * A query that had to wait brings along events that no workflow task has completed on. The SDK runs
 * them and keeps the result, so the task itself would get its events in two lots, and could write
 * a history that never replays. Failing the query makes the worker forget the run.
 */
export function refuseLateQueries(): WorkflowInternalsInterceptor {
  let replayedTo: number | undefined;
  return {
    activate(input, next): void {
      const { jobs, isReplaying, historyLength } = input.activation;
      const query = jobs?.[0]?.queryWorkflow;
      const header = query?.headers?.[SETTLED_LENGTH_HEADER];
      // Where the history goes on after the last replayed task, that task was completed.
      const mayBeAhead = header && historyLength === replayedTo;
      if (mayBeAhead && Number(replayedTo) > defaultPayloadConverter.fromPayload<number>(header)) {
        throw new Error(QUERY_IS_LATE);
      }
      replayedTo = isReplaying && !query ? Number(historyLength) : undefined;
      next(input);
    },
  };
}
