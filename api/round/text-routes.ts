import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { whyClosed } from '../../adapters/store/editing.js';
import { readRoundText } from '../../adapters/store/round-texts.js';
import { kindsOf } from '../../config/kinds.js';
import { typedText } from '../../domain/document/edit.js';
import { authorSchema } from '../../domain/round/requests.js';
import { roundSchema, roundTextSchema } from '../../domain/round/schemas.js';
import { workflowIdFor } from '../../workflows/contracts/ids.js';
import { HOLD_TEXT_WORKFLOW, ROUNDS_QUEUE } from '../../workflows/contracts/round.js';
import type { ApiContext } from '../context.js';
import { CARRIES_DOCUMENT } from '../document/large-body.js';
import { executeOnce } from '../idempotency.js';
import { actorOf } from './act-request.js';
import type { Rounds } from './rounds.js';

const [tags, params] = [['rounds'], z.object({ id: z.string() })];
const hash = z.string().max(200);

const reading = {
  tags,
  summary: "Read a round's document, as it is or as it was",
  params,
  querystring: z.object({
    content_hash: hash.optional().describe('One of its `versions`.'),
    masked: z
      .stringbool()
      .optional()
      .describe('Puts “…” for the Status and the deadline, which Plenum writes.'),
  }),
  response: { 200: roundTextSchema },
};
const editing = {
  tags,
  summary: "Edit an open round's document, as its owner or an admin",
  params,
  body: z.strictObject({
    author: authorSchema,
    text: z.string(),
    content_hash: hash.describe('That of the text which the edit began with.'),
  }),
  response: { 200: roundSchema },
};

export const textRoutes: FastifyPluginAsyncZod<{ context: ApiContext; rounds: Rounds }> = async (
  app,
  { context, rounds },
) => {
  const { store, config, temporal } = context;
  const shelves = { store, kinds: kindsOf(config), docsDir: config.docs_dir };

  app.get('/v1/rounds/:id/document', { schema: reading }, async ({ params, query }) => {
    const { round, kept } = await rounds.find(params.id);
    const text = await readRoundText(shelves, round, kept, query);
    return { ...text, why_not: (await whyClosed(shelves, text.path))?.message };
  });

  app.put('/v1/rounds/:id/document', { schema: editing, ...CARRIES_DOCUMENT }, async (request) => {
    const { params, body, requestId, firstSentAt } = request;
    const actor = actorOf(config, request, body.author);
    const textId = workflowIdFor('round-edit', requestId);
    await executeOnce(temporal, request, {
      workflowType: HOLD_TEXT_WORKFLOW,
      workflowId: textId,
      taskQueue: ROUNDS_QUEUE,
      args: [typedText(body.text)],
      summary: "Hold an edit's text",
    });
    const act = { kind: 'edit', textId, contentHash: body.content_hash } as const;
    return rounds.act(params.id, { ...actor, act }, firstSentAt);
  });
};
