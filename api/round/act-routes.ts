import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { personNamed } from '../../domain/people.js';
import type { Act } from '../../domain/round/acts.js';
import {
  authorOnlySchema,
  cancelSchema,
  feedbackSchema,
  periodSchema,
  requestSignoffSchema,
  resolveSchema,
  stakeholdersSchema,
  voteSchema,
} from '../../domain/round/requests.js';
import { roundSchema } from '../../domain/round/schemas.js';
import type { ApiContext } from '../context.js';
import { idempotencyKeyOf } from '../idempotency.js';
import type { Rounds } from './rounds.js';

type RoundRoutes = FastifyPluginAsyncZod<{ context: ApiContext; rounds: Rounds }>;

const roundParams = z.object({ id: z.string() });

interface ActRoute<Body, Params> {
  summary: string;
  body: z.ZodType<Body>;
  params?: z.ZodType<Params>;
  act(body: Omit<Body, 'author'>, params: Params): Act;
}

/** Each route only words an act. The rules are the same as for a comment. */
export const actRoutes: RoundRoutes = async (app, { context, rounds }) => {
  const { people } = context.config;

  function route<Body extends { author?: string }, Params extends { id: string }>(
    path: string,
    { summary, body, act, ...more }: ActRoute<Body, Params>,
  ): void {
    const params = more.params ?? roundParams;
    const schema = { tags: ['rounds'], summary, body, params, response: { 200: roundSchema } };
    app.post(`/v1/rounds/:id/${path}`, { schema }, (request) => {
      const { author, ...rest } = request.body as Body;
      const named = request.params as Params;
      const actRequest = {
        act: act(rest, named),
        author: personNamed(request.actor(author), people).login,
        requestId: request.requestId,
        keyed: idempotencyKeyOf(request) !== undefined,
      };
      return rounds.act(named.id, actRequest, request.firstSentAt);
    });
  }

  route('feedback', {
    summary: 'Give feedback',
    body: feedbackSchema,
    act: ({ text = '', ...feedback }) => ({ kind: 'feedback', text, ...feedback }),
  });
  route('votes', {
    summary: 'Approve, block, abstain or withdraw',
    body: voteSchema,
    act: ({ content_hash, ...vote }) => ({ kind: 'vote', contentHash: content_hash, ...vote }),
  });
  route('extend', {
    summary: 'Move the deadline',
    body: periodSchema,
    act: (when) => ({ kind: 'extend', when }),
  });
  route('close-feedback', {
    summary: 'Close feedback and start synthesis',
    body: authorOnlySchema,
    act: () => ({ kind: 'close-feedback' }),
  });
  route('reopen-feedback', {
    summary: 'Go back to feedback, which clears the approvals',
    body: periodSchema,
    act: (when) => ({ kind: 'reopen-feedback', when }),
  });
  route('request-signoff', {
    summary: 'Start sign-off',
    body: requestSignoffSchema,
    act: ({ reason, rule, ...when }) => ({ kind: 'request-signoff', reason, rule, when }),
  });
  route('cancel', {
    summary: "Cancel the round and restore the document's Status",
    body: cancelSchema,
    act: ({ reason }) => ({ kind: 'cancel', reason }),
  });
  route('stakeholders', {
    summary: 'Add or remove stakeholders',
    body: stakeholdersSchema,
    act: ({ add = [], remove = [] }) => ({
      kind: 'stakeholders',
      add,
      remove: remove.map((name) => personNamed(name, people).login),
    }),
  });
  route('items/:item/resolve', {
    summary: 'Mark an item as incorporated, declined or deferred',
    body: resolveSchema,
    params: roundParams.extend({ item: z.string() }),
    act: (resolution, { item }) => ({ kind: 'resolve', item, ...resolution }),
  });
  route('proposals/:n/accept', {
    summary: "Put a proposal's wording into the document",
    body: authorOnlySchema,
    params: roundParams.extend({ n: z.coerce.number().int().min(1) }),
    act: (_body, { n }) => ({ kind: 'accept', proposal: n }),
  });
};
