import type { FastifyRequest } from 'fastify';
import type { Config } from '../../config/schema.js';
import { Whereabouts } from '../../domain/calendar/absence.js';
import { personNamed } from '../../domain/people.js';
import type { ActRequest } from '../../workflows/contracts/round.js';
import { idempotencyKeyOf } from '../idempotency.js';

/** Who acts in a request, and how the round knows a repeat of it. */
export function actorOf(
  { people, time_zone }: Config,
  request: FastifyRequest,
  named: string | undefined,
): Omit<ActRequest, 'act'> {
  const author = personNamed(request.actor(named), people).login;
  return {
    author,
    standsInFor: new Whereabouts(people, time_zone).absentFor(author, new Date().toISOString()),
    requestId: request.requestId,
    keyed: idempotencyKeyOf(request) !== undefined,
  };
}
