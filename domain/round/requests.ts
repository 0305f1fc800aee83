import { z } from 'zod';
import { durationMs, isoDuration } from '../duration.js';
import { aroundSchema, recordSchema } from './record-schema.js';
import { ITEM_TYPES, PRIORITIES } from './vocabulary.js';

export const nameSchema = z.string().trim().min(1).max(100);

export const authorSchema = nameSchema
  .optional()
  .describe("Required without tokens; else the token's login.");

export const whenSchema = z.object({
  days: z.number().int().min(1).max(3650).optional(),
  deadline: z
    .string()
    .max(64)
    .describe('A date, an instant, or an ISO 8601 duration such as PT30S.')
    .optional(),
});

export const ruleSchema = recordSchema.shape.rule.meta({ id: 'SignoffRule' });

export const remindersSchema = z.array(isoDuration).max(20);

const YEAR_MS = 366 * 24 * 60 * 60 * 1000;

export const finalPeriodSchema = isoDuration.refine(
  (text) => (durationMs(text) ?? 0) <= YEAR_MS,
  'expected a year at most',
);

const [text, side] = [z.string().optional(), z.string().max(2000)];

export const feedbackSchema = z.strictObject({
  type: z.enum([...ITEM_TYPES, 'none']),
  text: text.describe('Required unless the type is `none`, or there is a `replacement`.'),
  section: z.string().max(200).optional(),
  priority: z.enum(PRIORITIES).optional(),
  quote: text.describe('The passage that it is about, which gives the item its section.'),
  around: aroundSchema.extend({ before: side, after: side }).optional(),
  replacement: text.describe('New wording for the quote. If empty, it suggests deleting it.'),
  content_hash: text.describe('The version that the quote is from; by default the latest.'),
});

export const openRoundSchema = z.strictObject({
  document_type: z
    .string()
    .max(100)
    .optional()
    .describe("A kind's name. By default `prd` with a key, and the path's kind without one."),
  document_key: z
    .union([z.string(), z.number().int()])
    .optional()
    .describe("By default the file's name."),
  path: z.string().optional().describe('The document, from the root of the workspace.'),
  pull_request: z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional()
    .describe('Its number, in place of a document.'),
  author: nameSchema.optional(),
  stakeholders: nameSchema.array().optional().describe('Logins, and teams as org/team.'),
  ...whenSchema.shape,
  working_days: z.boolean().optional(),
  time_zone: z.string().max(64).optional(),
  reminders: remindersSchema.optional().describe('How long before the deadline.'),
  agents: nameSchema.array().max(20).optional().describe('Participants that review the document.'),
  signoff: ruleSchema.optional().describe('Beside a binding rule, it is a further condition.'),
  final_comment_period: finalPeriodSchema
    .nullable()
    .optional()
    .describe('How long the verdict waits once the rule is met. Null for none.'),
  on_existing: z.enum(['fail', 'reuse', 'replace']).optional(),
  if_undecided: z
    .boolean()
    .optional()
    .describe('Refuses to reuse or replace a round that is in sign-off or has a block.'),
  force: z
    .boolean()
    .optional()
    .describe('Open although the status does not say that the document is open.'),
});

export type Rule = z.infer<typeof ruleSchema>;
export type OpenRoundRequest = z.infer<typeof openRoundSchema>;
