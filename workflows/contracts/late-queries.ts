import type { Connection, WorkflowClientInterceptor } from '@temporalio/client';
import { defaultPayloadConverter } from '@temporalio/common';
import { messageOf, unavailable } from '../../domain/errors.js';

export const QUERY_IS_LATE = 'The query may have brought events that no task has completed on.';
/** How much of the history workflow tasks had completed on, as far as the query's sender knew. */
export const SETTLED_LENGTH_HEADER = 'plenum-settled-length';

const TRIES = 5;

/** Gives the worker what it needs to tell a late query, and sends such a query again. */
export function repeatLateQueries(
  { workflowService }: Connection,
  namespace: string,
): WorkflowClientInterceptor {
  return {
    async query(input, next) {
      for (let tries = 0; tries < TRIES; tries += 1) {
        const found = await workflowService
          .describeWorkflowExecution({ namespace, execution: input.workflowExecution })
          // The query meets the same fault, and reports it in the SDK's own terms.
          .catch(() => undefined);
        const { historyLength, closeTime } = found?.workflowExecutionInfo ?? {};
        const isSettled = closeTime || !found?.pendingWorkflowTask;
        const settled = defaultPayloadConverter.toPayload(
          isSettled ? Number(historyLength ?? 0) : 0,
        );
        try {
          return await next({ ...input, headers: { [SETTLED_LENGTH_HEADER]: settled } });
        } catch (error) {
          if (!messageOf(error).includes(QUERY_IS_LATE)) throw error;
        }
      }
      throw unavailable('temporal_unavailable', 'The workers are behind. Try again in a moment.');
    },
  };
}
