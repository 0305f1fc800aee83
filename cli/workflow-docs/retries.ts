import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkflowDocsActivities } from '../../activities/workflow-docs/activities.js';
import { TransientError, upstreamRefused } from '../../domain/errors.js';

const ATTEMPTS = 3;
const LONGEST_WAIT_MS = 60_000;

/** Tries a model again after a passing fault, as Temporal does for the service. */
export function withRetries(steps: WorkflowDocsActivities): WorkflowDocsActivities {
  return {
    ...steps,
    async draftProcess(plan, rejected) {
      for (let attempt = 1; ; attempt++) {
        try {
          return await steps.draftProcess(plan, rejected);
        } catch (error) {
          if (!(error instanceof TransientError)) throw error;
          const waitMs = error.retryAfterMs ?? attempt * 1000;
          if (attempt === ATTEMPTS || waitMs > LONGEST_WAIT_MS) {
            throw upstreamRefused(
              'model_unavailable',
              `${error.message} Try again later, or use --method rules.`,
            );
          }
          await sleep(waitMs);
        }
      }
    },
  };
}
