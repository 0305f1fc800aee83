import { z } from 'zod';
import { Documents } from '../../adapters/store/documents.js';
import { kindsOf } from '../../config/kinds.js';
import { pageOf, pageQuerySchema, pageSchema } from '../../domain/page.js';
import { documentId } from '../../domain/round/ids.js';
import { documentMeant, type Workspace } from '../../domain/round/naming.js';
import { openRoundSchema } from '../../domain/round/requests.js';
import { type RoundRow, roundRowSchema, roundSchema } from '../../domain/round/schemas.js';
import { STAGES } from '../../domain/round/vocabulary.js';
import type { Routes } from '../context.js';
import { actRoutes } from './act-routes.js';
import { actionRoutes } from './action-routes.js';
import { Rounds } from './rounds.js';
import { textRoutes } from './text-routes.js';
import { webhookRoutes } from './webhook.js';

const tags = ['rounds'];
const NUMBER_WIDTH = 9;
const stage = z.enum([...STAGES, 'open']).describe('`open` is every stage but `closed`.');

const opening = {
  tags,
  summary: 'Open a feedback round on a document of any kind',
  body: openRoundSchema,
  response: { 201: roundSchema, 202: roundSchema },
};
const listing = {
  tags,
  summary: 'List rounds, by document and then by number',
  querystring: pageQuerySchema.extend({ stage: stage.optional() }),
  response: { 200: pageSchema(roundRowSchema) },
};
const reading = {
  tags,
  summary: 'Read a round, open or closed',
  params: z.object({ id: z.string() }),
  response: { 200: roundSchema },
};

export const roundRoutes: Routes = async (app, { context }) => {
  const rounds = new Rounds(context, app.roundListing);
  const kinds = kindsOf(context.config);
  const workspace: Workspace = {
    kinds,
    docsDir: context.config.docs_dir,
    pathsOf: (kind) => new Documents(context.store, kinds).paths(kind),
    has: async (path) => (await context.store.read(path)) !== undefined,
  };

  app.post('/v1/rounds', { schema: opening }, async (request, reply) => {
    const { body, requestId: id, firstSentAt } = request;
    const { document, path } = await documentMeant(body, workspace);
    const author = (request.login ?? body.author) && request.actor(body.author);
    const round = await rounds.open(
      { id, document, request: { ...body, path, author } },
      firstSentAt,
    );
    reply.header('location', `/v1/rounds/${round.id}`);
    return reply.code(round.stage === 'opening' ? 202 : 201).send(round);
  });

  app.get('/v1/rounds', { schema: listing }, async ({ query }) => {
    const isOpen = query.stage !== undefined && query.stage !== 'closed';
    const rows = await (isOpen ? app.roundListing.open() : app.roundListing.rows());
    const wanted = rows.filter((row) => isIn(query.stage, row));
    return pageOf(wanted, sortKey, query);
  });

  app.get('/v1/rounds/:id', { schema: reading }, ({ params }) => rounds.read(params.id));

  await app.register(actRoutes, { context, rounds });
  await app.register(actionRoutes, { context, rounds });
  await app.register(textRoutes, { context, rounds });
  await app.register(webhookRoutes, { context });
};

function isIn(stage: string | undefined, row: RoundRow): boolean {
  return stage === 'open' ? row.stage !== 'closed' : (stage ?? row.stage) === row.stage;
}

function sortKey({ document, number }: RoundRow): string {
  return `${documentId(document)} ${String(number).padStart(NUMBER_WIDTH, '0')}`;
}
