import { z } from 'zod';
import { DiscussionListing, DiscussionReader } from '../../adapters/store/discussions.js';
import { readExisting } from '../../adapters/store/store.js';
import { discussionSettings } from '../../config/discussions.js';
import {
  discussionRow,
  discussionRowSchema,
  discussionSchema,
  unreadableRow,
} from '../../domain/discussion/discussion.js';
import { assertCommentFits } from '../../domain/discussion/editor.js';
import { discussionPath } from '../../domain/discussion/paths.js';
import {
  commentRequestSchema,
  deliberationRequestSchema,
  newDiscussionSchema,
  phaseRequestSchema,
  turnRequestSchema,
} from '../../domain/discussion/requests.js';
import { assertKnownAgents, assertTurnRequest } from '../../domain/discussion/routing.js';
import { pageOf, pageQuerySchema, pageSchema } from '../../domain/page.js';
import { hasAgentPrefix } from '../../domain/people.js';
import {
  commentPlan,
  createPlan,
  deliberationPlan,
  phasePlan,
  turnPlan,
} from '../../workflows/contracts/discussion.js';
import type { Routes } from '../context.js';
import { executeOnce } from '../idempotency.js';
import { trigger, triggerResponses } from '../run/trigger.js';

const tags = ['discussions'];
const params = z.object({ path: z.string().describe('The path in the workspace, URL-encoded.') });

export const discussionRoutes: Routes = async (app, { context }) => {
  const { store, temporal } = context;
  const settings = discussionSettings(context.config);
  const reader = new DiscussionReader(store, settings);
  const listing = new DiscussionListing(store, settings, {
    derive: discussionRow,
    onRefusal: unreadableRow,
  });

  /** Refuses a missing or unreadable file, or a broken template, before any workflow starts. */
  async function usablePath(written: string): Promise<string> {
    const path = discussionPath(written);
    await reader.open(await readExisting(store, path));
    return path;
  }

  app.post(
    '/v1/discussions',
    {
      schema: {
        tags,
        summary: 'Open a discussion',
        body: newDiscussionSchema,
        response: { 201: discussionSchema },
      },
    },
    async (request, reply) => {
      const path = discussionPath(request.body.path);
      assertKnownAgents(request.body.participants?.filter(hasAgentPrefix) ?? [], settings.agents);
      await executeOnce(
        temporal,
        request,
        createPlan({ ...request.body, path, id: request.requestId }),
      );
      reply.code(201).header('location', `/v1/discussions/${encodeURIComponent(path)}`);
      return reader.read(path);
    },
  );

  app.get(
    '/v1/discussions',
    {
      schema: {
        tags,
        summary: 'List the discussions, by path',
        querystring: pageQuerySchema,
        response: { 200: pageSchema(discussionRowSchema) },
      },
    },
    async (request) => pageOf(await listing.list(), ({ path }) => path, request.query),
  );

  app.get(
    '/v1/discussions/:path',
    { schema: { tags, summary: 'Read a discussion', params, response: { 200: discussionSchema } } },
    async (request) => reader.read(discussionPath(request.params.path)),
  );

  app.post(
    '/v1/discussions/:path/comments',
    {
      schema: {
        tags,
        summary: 'Comment or vote',
        params,
        body: commentRequestSchema,
        response: { 201: discussionSchema },
      },
    },
    async (request, reply) => {
      const author = request.actor(request.body.author);
      assertCommentFits(request.body);
      const path = await usablePath(request.params.path);
      await executeOnce(
        temporal,
        request,
        commentPlan({ ...request.body, author, path, id: request.requestId }),
      );
      reply.code(201);
      return reader.read(path);
    },
  );

  app.post(
    '/v1/discussions/:path/phase',
    {
      schema: {
        tags,
        summary: 'Move to another phase',
        params,
        body: phaseRequestSchema,
        response: { 200: discussionSchema },
      },
    },
    async (request) => {
      const author = request.actor(request.body.author);
      const path = await usablePath(request.params.path);
      await executeOnce(
        temporal,
        request,
        phasePlan({ ...request.body, author, path, id: request.requestId }),
      );
      return reader.read(path);
    },
  );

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
      assertTurnRequest(request.body, settings.agents);
      const path = await usablePath(request.params.path);
      return trigger(context, request, reply, turnPlan({ ...request.body, path }));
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
      const path = await usablePath(request.params.path);
      return trigger(context, request, reply, deliberationPlan({ ...request.body, path }));
    },
  );
};
