import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { unprocessable } from '../../domain/errors.js';
import { assertWithinBytes, byteLength, LIMITS } from '../../domain/limits.js';
import { personNamed } from '../../domain/people.js';
import { actionToMark } from '../../domain/round/actions.js';
import { authorSchema } from '../../domain/round/requests.js';
import { roundSchema } from '../../domain/round/schemas.js';
import { workflowIdFor } from '../../workflows/contracts/ids.js';
import { ACTION_DONE_WORKFLOW, ROUNDS_QUEUE } from '../../workflows/contracts/round.js';
import type { ApiContext } from '../context.js';
import { executeOnce } from '../idempotency.js';
import type { Rounds } from './rounds.js';

const schema = {
  tags: ['rounds'],
  summary: "Mark a closed round's action as done. The first mark stands",
  params: z.object({ id: z.string(), action: z.string().describe('Such as A1.') }),
  body: z.strictObject({ author: authorSchema, note: z.string().optional() }),
  response: { 200: roundSchema },
};

export const actionRoutes: FastifyPluginAsyncZod<{ context: ApiContext; rounds: Rounds }> = async (
  app,
  { context, rounds },
) => {
  const { admins, people } = context.config;

  app.post('/v1/rounds/:id/actions/:action/done', { schema }, async (request) => {
    const { params, body, requestId, firstSentAt } = request;
    const by = personNamed(request.actor(body.author), people).login;
    const note = body.note?.trim() || undefined;
    assertWithinBytes('The note', byteLength(note ?? ''), LIMITS.commentBytes);

    const { round, kept, problems } = await rounds.find(params.id, firstSentAt);
    const { id: action, text, done } = actionToMark(round, params.action, { by, admins, people });
    if (done) return round;
    const problem = problems?.get(action);
    if (problem) throw unprocessable('invalid_record', problem);

    await executeOnce(context.temporal, request, {
      workflowType: ACTION_DONE_WORKFLOW,
      workflowId: workflowIdFor('round-action', `${round.permanent_id}:${action}`, requestId),
      taskQueue: ROUNDS_QUEUE,
      args: [round.record, { round: round.permanent_id, uid: kept?.uid, action, text, by, note }],
      summary: `Mark ${action} as done`,
    });
    return rounds.read(round.permanent_id);
  });
};
