import { z } from 'zod';

export const problemSchema = z
  .looseObject({
    status: z.number(),
    code: z.string().describe('Stable; scripts can branch on it.'),
    detail: z.string().describe('The cause, and what to do.'),
  })
  .meta({ id: 'Problem' });

export const runSchema = z
  .object({
    id: z.string(),
    kind: z.enum(['turn', 'deliberation', 'flow', 'workflow_docs']),
    subject: z
      .string()
      .optional()
      .describe("The discussion's or the PRD's path, or a flow's entry."),
    status: z.enum(['running', 'completed', 'failed', 'cancelled']),
    result: z.unknown().optional(),
    error: problemSchema.optional(),
    temporal_url: z.string(),
  })
  .meta({ id: 'Run' });

export type Run<Result = unknown> = Omit<z.infer<typeof runSchema>, 'result'> & { result?: Result };
export type RunKind = Run['kind'];

/** One step of a run, as its server-sent events carry it. */
export interface Progress {
  message: string;
  participant?: string;
  /** `stopped` ends a call that was cancelled, and `discarded` follows a reply that was not saved. */
  status?: 'started' | 'replied' | 'no_response' | 'failed' | 'stopped' | 'discarded';
  /** Which turn of a deliberation this step belongs to, from 1. */
  turn?: number;
}
