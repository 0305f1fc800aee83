import type { Client } from '@temporalio/client';
import type { FastifyInstance } from 'fastify';

export const SERVER_ANSWER_MS = 8000;
const REQUEST_MS = 30_000;

/** For calls that the Temporal server answers by itself, with no worker. */
export function promptly<Result>(temporal: Client, call: () => Promise<Result>): Promise<Result> {
  return temporal.withDeadline(Date.now() + SERVER_ANSWER_MS, call);
}

/** Bounds every call to Temporal that a handler makes, unless the handler sets its own deadline. */
export function boundTemporalCalls(app: FastifyInstance, temporal: Client): void {
  app.addHook('preHandler', (_request, _reply, done) => {
    void temporal.withDeadline(Date.now() + REQUEST_MS, async () => done());
  });
}
