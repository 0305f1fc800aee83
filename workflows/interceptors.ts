import type { WorkflowInterceptors, WorkflowInternalsInterceptor } from '@temporalio/workflow';
import { QUERY_RAN_AHEAD, toFailure } from './contracts/failures.js';

function rethrow(error: unknown): never {
  throw toFailure(error);
}

/**
 * A query that had to wait brings along events that no workflow task has completed on. The SDK runs
 * them and keeps the result, so the task itself would get its events in two lots, and could write
 * a history that never replays. Failing the query makes the worker forget the run.
 */
function refuseQueriesThatRunAhead(): WorkflowInternalsInterceptor {
  let replayedTo: number | null | undefined;
  return {
    activate(input, next): void {
      const { jobs, isReplaying, historyLength } = input.activation;
      if (!jobs?.[0]?.queryWorkflow) replayedTo = isReplaying ? historyLength : undefined;
      // After a completed task, the history has at least the event that says so.
      else if (historyLength === replayedTo) throw new Error(QUERY_RAN_AHEAD);
      next(input);
    },
  };
}

export function interceptors(): WorkflowInterceptors {
  return {
    // Lets a domain rule refuse by throwing. Temporal would take that for a bug, and retry for ever.
    inbound: [
      {
        execute: (input, next) => next(input).catch(rethrow),
        handleUpdate: (input, next) => next(input).catch(rethrow),
        validateUpdate(input, next): void {
          try {
            next(input);
          } catch (error) {
            rethrow(error);
          }
        },
      },
    ],
    internals: [refuseQueriesThatRunAhead()],
  };
}
