import {
  ApplicationFailure,
  TemporalFailure,
  WorkflowExecutionAlreadyStartedError,
} from '@temporalio/common';
import { messageOf, PlenumError, TransientError, type Problem } from '../../domain/errors.js';

const REFUSAL = 'PlenumError';

/** Gives Plenum's own errors the form that Temporal carries; any other passes as it is. */
export function toFailure(error: unknown): unknown {
  if (error instanceof PlenumError) {
    return ApplicationFailure.nonRetryable(error.message, REFUSAL, error.problem);
  }
  if (error instanceof TransientError) {
    return ApplicationFailure.create({
      message: error.message,
      type: error.name,
      nextRetryDelay: error.retryAfterMs,
    });
  }
  return error;
}

/** Why `work` failed, if it did. Any other error is a bug, and must not pass for an outage. */
export async function failureOf(work: () => Promise<unknown>): Promise<Error | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (error instanceof TemporalFailure || error instanceof PlenumError) return error;
    throw error;
  }
}

/** Whether a workflow could not start because another has its id. */
export async function isRunningAlready(start: Promise<unknown>): Promise<boolean> {
  const failure = await failureOf(() => start);
  if (failure && !(failure instanceof WorkflowExecutionAlreadyStartedError)) throw failure;
  return failure !== undefined;
}

function causesOf(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];
}

/** The refusal behind an error, however many activities and workflows it came through. */
export function problemOf(error: unknown): Problem | undefined {
  for (const cause of causesOf(error)) {
    if (cause instanceof PlenumError) return cause.problem;
    if (cause instanceof ApplicationFailure && cause.type === REFUSAL) {
      return cause.details?.[0] as Problem;
    }
  }
  return undefined;
}

/** The innermost message, past Temporal's "Activity task failed". */
export function reasonOf(error: unknown): string {
  return problemOf(error)?.detail ?? messageOf(causesOf(error).at(-1));
}
