import { z } from 'zod';
import { REPLY_VOTES } from './review.js';

const optionalText = z.string().nullable().default(null);

const findingSchema = z.object({
  type: z.preprocess(
    (type) => (typeof type === 'string' ? type.toLowerCase() : type),
    z.enum(['concern', 'question', 'suggestion']).default('concern'),
  ),
  text: z.string(),
  quote: optionalText,
  section: optionalText,
});

const answerFields = z.object({
  findings: z.array(findingSchema).default([]),
  comment: z.string(),
  vote: z.preprocess(
    (vote) => (typeof vote === 'string' ? vote.trim().toUpperCase() || null : vote),
    z.enum(REPLY_VOTES).nullable().default(null),
  ),
});

const sentinelSchema = z.object({ sentinel: z.literal('NO_RESPONSE') });

function sentinelAsSilence(value: unknown): unknown {
  return sentinelSchema.safeParse(value).success ? { comment: '' } : value;
}

/** What a model answers. With no comment, finding or vote, it stays silent. */
export const answerSchema = z.preprocess(sentinelAsSilence, answerFields);

const tokens = z.number().int().nonnegative();

/** A command may also say what its own model used, so that it counts against a budget. */
export const commandAnswerSchema = z.preprocess(
  sentinelAsSilence,
  answerFields.extend({ tokens: z.object({ input: tokens, output: tokens }).optional() }),
);

export const ANSWER_KEYS = Object.keys(answerFields.shape);

export type Answer = z.infer<typeof answerSchema>;
export type AnswerFinding = Answer['findings'][number];
