import type { WorkflowInterceptors } from '@temporalio/workflow';
import { toFailure } from './contracts/failures.js';

function rethrow(error: unknown): never {
  throw toFailure(error);
}

/** Lets a domain rule refuse by throwing. Temporal would take that for a bug, and retry for ever. */
export function interceptors(): WorkflowInterceptors {
  return {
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
  };
}
