import { z } from 'zod';
import { decisionsCsv } from '../../domain/decision/csv.js';
import {
  decisionFilterSchema,
  decisionPageSchema,
  decisionQuerySchema,
  decisionSchema,
} from '../../domain/decision/schemas.js';
import { workspacePath } from '../../domain/paths.js';
import type { RoundRow } from '../../domain/round/schemas.js';
import type { Routes } from '../context.js';

const tags = ['decisions'];
const ROUNDS_UNKNOWN =
  'Temporal did not say which rounds are open, so each state is what the files say.';

const searching = {
  tags,
  summary: 'Search the decision log, best match first, or list it, newest first',
  querystring: decisionQuerySchema,
  response: { 200: decisionPageSchema },
};
const exporting = {
  tags,
  summary: 'Export every matching decision as CSV',
  querystring: decisionFilterSchema,
};
const reading = {
  tags,
  summary: 'Read a decision: who signed, who objected and why, and what supersedes it',
  params: z.object({ path: z.string().describe('In the workspace, URL-encoded.') }),
  response: { 200: decisionSchema },
};

export const decisionRoutes: Routes = async (app, { context }) => {
  /** The files can answer even when Temporal cannot. */
  async function withOpenRounds<Answer extends { warnings: string[] }>(
    ask: (open: RoundRow[] | undefined) => Promise<Answer>,
  ): Promise<Answer> {
    const open = await app.roundListing.open().catch(() => undefined);
    const answer = await ask(open);
    return open ? answer : { ...answer, warnings: [...answer.warnings, ROUNDS_UNKNOWN] };
  }

  app.get('/v1/decisions', { schema: searching }, ({ query }) =>
    withOpenRounds((open) => context.decisions.search(query, open)),
  );

  app.get('/v1/decisions.csv', { schema: exporting }, async ({ query }, reply) => {
    const { items } = await context.decisions.search(query, await app.roundListing.open());
    return reply
      .type('text/csv; charset=utf-8')
      .header('content-disposition', 'attachment; filename="decisions.csv"')
      .send(decisionsCsv(items));
  });

  app.get('/v1/decisions/:path', { schema: reading }, ({ params }) =>
    withOpenRounds((open) => context.decisions.decision(workspacePath(params.path), open)),
  );
};
