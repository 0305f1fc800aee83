import { WorkflowNotFoundError } from '@temporalio/client';
import { participantNames } from '../../config/participants.js';
import { discussionPath } from '../../domain/discussion/paths.js';
import { deliberationRequestSchema, turnRequestSchema } from '../../domain/discussion/requests.js';
import { assertTurnRequest } from '../../domain/discussion/routing.js';
import { pageSchema } from '../../domain/page.js';
import { type Run, runSchema } from '../../domain/run.js';
import { deliberationPlan, lockOf, turnPlan } from '../../workflows/contracts/discussion.js';
import type { ApiContext, Routes } from '../context.js';
import { promptly } from '../deadlines.js';
import { findRun, runIdOf, viewRun } from '../run/runs.js';
import { trigger, triggerResponses } from '../run/trigger.js';
import { params, tags, usablePath } from './shared.js';

async function latestRuns(context: ApiContext, path: string): Promise<Run[]> {
  const { temporal } = context;
  try {
    const latest = await promptly(temporal, () =>
      temporal.workflow.getHandle(lockOf(path)).describe(),
    );
    return [await viewRun(context, await findRun(context, runIdOf(latest)))];
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return [];
    throw error;
  }
}

export const discussionRunRoutes: Routes = async (app, { context }) => {
  const agents = participantNames(context.config);

  app.post(
    '/v1/discussions/:path/turns',
    {
      schema: {
        tags,
        summary: 'Run a turn',
        description: "The run's result is a TurnResult.",
        params,
        body: turnRequestSchema,
        response: triggerResponses,
      },
    },
    async (request, reply) => {
      assertTurnRequest(request.body, agents);
      const path = await usablePath(context, request.params.path);
      const named = request.body.callout && (request.body.author ?? request.login);
      const author = named ? request.actor(named) : undefined;
      return trigger(context, request, reply, turnPlan({ ...request.body, author, path }));
    },
  );

  app.post(
    '/v1/discussions/:path/deliberations',
    {
      schema: {
        tags,
        summary: 'Run turns until a person is needed or a cap is reached',
        description: "The run's result is a DeliberationResult.",
        params,
        body: deliberationRequestSchema,
        response: triggerResponses,
      },
    },
    async (request, reply) => {
      const path = await usablePath(context, request.params.path);
      return trigger(context, request, reply, deliberationPlan({ ...request.body, path }));
    },
  );

  app.get(
    '/v1/discussions/:path/runs',
    {
      schema: {
        tags,
        summary: 'The latest turn or deliberation, if Temporal still has it',
        params,
        response: { 200: pageSchema(runSchema) },
      },
    },
    async (request) => ({
      items: await latestRuns(context, discussionPath(request.params.path)),
      next: null,
    }),
  );
};
