import type { WorkflowInterceptors } from '@temporalio/workflow';
import { toFailure } from './contracts/failures.js';
import { refuseLateQueries } from './late-queries.js';

function rethrow(error: unknown): never {
  throw toFailure(error);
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
    internals: [refuseLateQueries()],
  };
}
