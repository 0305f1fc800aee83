import type { FastifyReply, FastifyRequest } from 'fastify';
import { runSchema, type Run } from '../../domain/run.js';
import type { RunPlan } from '../../workflows/contracts/runs.js';
import type { ApiContext } from '../context.js';
import { awaitRun, running, startRun } from './runs.js';

const LONGEST_WAIT_SECONDS = 600;

/** The `response` of a route that starts a run. */
export const triggerResponses = { 200: runSchema, 202: runSchema };

/** How long `Prefer: wait=N` asks to wait; 0 without it. */
export function preferredWaitMs(request: FastifyRequest): number {
  const seconds = /(?:^|[\s,;])wait\s*=\s*"?(\d+)/i.exec(String(request.headers.prefer))?.[1];
  return Math.min(Number(seconds ?? 0), LONGEST_WAIT_SECONDS) * 1000;
}

/** Starts a run, and sets the status and `Location` of the answer. A handler returns the result. */
export async function trigger(
  context: ApiContext,
  request: FastifyRequest,
  reply: FastifyReply,
  plan: RunPlan,
): Promise<Run> {
  const started = await startRun(context, request, plan);
  const waitMs = preferredWaitMs(request);
  // Whatever happens to the wait, the run has started, and the caller needs its id.
  const accepted = running(context, started);
  const run =
    waitMs > 0 ? await awaitRun(context, started, waitMs).catch(() => accepted) : accepted;
  reply.code(run.status === 'running' ? 202 : 200).header('location', `/v1/runs/${run.id}`);
  return run;
}
