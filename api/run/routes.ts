import { Readable } from 'node:stream';
import { WorkflowNotFoundError } from '@temporalio/client';
import { z } from 'zod';
import { runSchema } from '../../domain/run.js';
import type { Routes } from '../context.js';
import { runEvents } from './events.js';
import { findRun, viewRun } from './runs.js';
import { preferredWaitMs, triggerResponses } from './trigger.js';

const params = z.object({ run: z.string() });
const tags = ['runs'];

export const runRoutes: Routes = async (app, { context }) => {
  const closing = new AbortController();
  app.addHook('preClose', async () => closing.abort());

  app.get(
    '/v1/runs/:run',
    { schema: { tags, summary: 'Read a run', params, response: { 200: runSchema } } },
    async (request) =>
      viewRun(context, await findRun(context, request.params.run), preferredWaitMs(request)),
  );

  app.get(
    '/v1/runs/:run/events',
    { schema: { tags, summary: "Follow a run's progress as server-sent events", params } },
    async (request, reply) => {
      await findRun(context, request.params.run);
      const seen = Number.parseInt(String(request.headers['last-event-id']));
      const events = runEvents(context, request.params.run, seen + 1 || 0, closing.signal);
      reply.type('text/event-stream').header('cache-control', 'no-store');
      return reply.send(Readable.from(events));
    },
  );

  app.post(
    '/v1/runs/:run/cancel',
    { schema: { tags, summary: 'Cancel a run', params, response: triggerResponses } },
    async (request, reply) => {
      const found = await findRun(context, request.params.run);
      const handle = context.temporal.workflow.getHandle(found.workflowId, found.runId);
      await handle.cancel().catch((error: unknown) => {
        // It has ended already, and the answer says how.
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      });
      const run = await viewRun(context, found, preferredWaitMs(request));
      return reply.code(run.status === 'running' ? 202 : 200).send(run);
    },
  );
};
