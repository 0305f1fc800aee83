import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { personNamed } from '../../domain/people.js';
import type { Act } from '../../domain/round/acts.js';
import {
  authorSchema,
  feedbackSchema,
  nameSchema,
  ruleSchema,
  whenSchema,
} from '../../domain/round/requests.js';
import { roundSchema } from '../../domain/round/schemas.js';
import { DECISIONS, RESOLUTIONS } from '../../domain/round/vocabulary.js';
import type { ApiContext } from '../context.js';
import { actorOf } from './act-request.js';
import type { Rounds } from './rounds.js';

type RoundRoutes = FastifyPluginAsyncZod<{ context: ApiContext; rounds: Rounds }>;

/** `body` is without `author`, and `params` without `id`, since every act has those. */
interface ActRoute<Body extends z.ZodRawShape, Params extends z.ZodRawShape> {
  summary: string;
  body?: Body;
  params?: Params;
  act(body: z.output<z.ZodObject<Body>>, params: z.output<z.ZodObject<Params>>): Act;
}

const [text, names] = [z.string().optional(), nameSchema.array().optional()];
/** The rules refuse a missing reason, in the same words as for a comment. */
const required = text.describe('Required.');
const assisted = z
  .boolean()
  .optional()
  .describe("An assistant sends it, so it is not the author's response, and may hold no verdict.");

/** Each route only words an act. The rules are the same as for a comment. */
export const actRoutes: RoundRoutes = async (app, { context, rounds }) => {
  const loginOf = (name: string): string => personNamed(name, context.config.people).login;

  function route<Body extends z.ZodRawShape, Params extends z.ZodRawShape>(
    path: string,
    { summary, act, ...shapes }: ActRoute<Body, Params>,
  ): void {
    const body = z.strictObject({ author: authorSchema, ...(shapes.body as object) });
    const params = z.object({ id: z.string(), ...(shapes.params as object) });
    const schema = { tags: ['rounds'], summary, body, params, response: { 200: roundSchema } };
    app.post(`/v1/rounds/:id/${path}`, { schema }, (request) => {
      const { author: named, ...rest } = request.body;
      const actor = actorOf(context.config, request, named);
      const actRequest = { ...actor, act: act(rest as never, request.params as never) };
      return rounds.act(request.params.id, actRequest, request.firstSentAt);
    });
  }

  route('feedback', {
    summary: 'Give feedback',
    body: { ...feedbackSchema.shape, assisted },
    act: ({ text = '', content_hash: contentHash, ...feedback }) => ({
      kind: 'feedback',
      ...{ text, contentHash, ...feedback },
    }),
  });
  route('items/:item/replies', {
    summary: 'Reply to an item, open or resolved',
    body: { text: required, assisted },
    params: { item: z.string() },
    act: ({ text = '', ...reply }, { item }) => ({ kind: 'reply', item, text, ...reply }),
  });
  route('votes', {
    summary: 'Approve, block, reject, abstain or withdraw',
    body: {
      decision: z.enum(DECISIONS),
      note: text.describe('Required for `block`, `reject` and `approve-note`.'),
      content_hash: text.describe(
        'Refuses an approval or a rejection unless the document still has this hash.',
      ),
    },
    act: ({ content_hash, ...vote }) => ({ kind: 'vote', contentHash: content_hash, ...vote }),
  });
  route('extend', {
    summary: 'Move the deadline',
    body: whenSchema.shape,
    act: (when) => ({ kind: 'extend', when }),
  });
  route('close-feedback', {
    summary: 'Close feedback and start synthesis',
    act: () => ({ kind: 'close-feedback' }),
  });
  route('reopen-feedback', {
    summary: 'Go back to feedback, which clears the approvals',
    body: whenSchema.shape,
    act: (when) => ({ kind: 'reopen-feedback', when }),
  });
  route('request-signoff', {
    summary: 'Start sign-off',
    body: {
      reason: text.describe("Required while a person's concern is open."),
      rule: ruleSchema.optional(),
      ...whenSchema.shape,
    },
    act: ({ reason, rule, ...when }) => ({ kind: 'request-signoff', reason, rule, when }),
  });
  route('cancel', {
    summary: "Cancel the round and restore the document's Status",
    body: { reason: text },
    act: ({ reason }) => ({ kind: 'cancel', reason }),
  });
  route('reject', {
    summary: 'Close the round as rejected',
    body: { reason: required },
    act: ({ reason = '' }) => ({ kind: 'reject', reason }),
  });
  route('postpone', {
    summary: 'Close the round as postponed, and remind its owner on a date',
    body: {
      until: z.string().max(64).describe('A date, an instant, or an ISO 8601 duration.'),
      reason: required,
    },
    act: ({ until, reason = '' }) => ({ kind: 'postpone', until, reason }),
  });
  route('delegate', {
    summary: "Let someone else decide in the author's seat",
    body: { delegate: nameSchema.nullable().describe('Null takes the seat back.') },
    act: ({ delegate }) => ({ kind: 'delegate', to: delegate ?? undefined }),
  });
  route('overrule', {
    summary: 'Lift a block, as an admin under a binding policy',
    body: { login: nameSchema.describe('Who blocks.'), reason: required },
    act: ({ login, reason = '' }) => ({ kind: 'overrule', login: loginOf(login), reason }),
  });
  route('stakeholders', {
    summary: 'Add or remove stakeholders',
    body: { add: names, remove: names },
    act: ({ add = [], remove = [] }) => ({
      kind: 'stakeholders',
      add,
      remove: remove.map(loginOf),
    }),
  });
  route('items/:item/resolve', {
    summary: 'Mark an item as incorporated, declined or deferred',
    body: { status: z.enum(RESOLUTIONS), reason: text.describe('Required for `declined`.') },
    params: { item: z.string() },
    act: (resolution, { item }) => ({ kind: 'resolve', item, ...resolution }),
  });
  route('proposals/:n/accept', {
    summary: "Put a proposal's wording into the document",
    params: { n: z.coerce.number().int().min(1) },
    act: (_body, { n }) => ({ kind: 'accept', proposal: n }),
  });
};
