import { z } from 'zod';
import { isoDuration } from '../duration.js';
import { recordSchema } from './record-schema.js';
import { DECISIONS, DOCUMENT_TYPES, ITEM_TYPES, PRIORITIES, RESOLUTIONS } from './vocabulary.js';

const name = z.string().trim().min(1).max(100);
const author = name.optional().describe("Required without tokens; else the token's login.");
const names = z.array(name);
const days = z.number().int().min(1).max(3650);
const deadline = z
  .string()
  .max(64)
  .describe('A date, an instant, or an ISO 8601 duration such as PT30S.');
const period = { days: days.optional(), deadline: deadline.optional() };

export const ruleSchema = recordSchema.shape.rule.meta({ id: 'SignoffRule' });

export const remindersSchema = z.array(isoDuration).max(20);

export const openRoundSchema = z.strictObject({
  document_type: z.enum(DOCUMENT_TYPES).optional().describe('`prd` by default.'),
  document_key: z.union([z.string(), z.number().int()]),
  path: z.string().optional().describe('For a document outside the usual folder.'),
  author: name.optional(),
  stakeholders: names.optional().describe('Logins, and teams as org/team.'),
  ...period,
  working_days: z.boolean().optional(),
  time_zone: z.string().max(64).optional(),
  reminders: remindersSchema.optional().describe('How long before the deadline.'),
  agents: names.max(20).optional().describe('Participants that review the document.'),
  signoff: ruleSchema.optional(),
  on_existing: z.enum(['fail', 'reuse', 'replace']).optional(),
  if_undecided: z
    .boolean()
    .optional()
    .describe('Refuses to reuse or replace a round that is in sign-off or has a block.'),
  force: z.boolean().optional().describe('Open although the status is not draft or feedback.'),
});

export const feedbackSchema = z.strictObject({
  author,
  type: z.enum([...ITEM_TYPES, 'none']),
  text: z.string().optional().describe('Required unless the type is `none`.'),
  section: z.string().max(200).optional(),
  priority: z.enum(PRIORITIES).optional(),
});

export const voteSchema = z.strictObject({
  author,
  decision: z.enum(DECISIONS),
  note: z.string().optional().describe('Required for `block` and `approve-note`.'),
  content_hash: z
    .string()
    .optional()
    .describe('Refuses an approval unless the document still has this hash.'),
});

export const authorOnlySchema = z.strictObject({ author });
export const periodSchema = z.strictObject({ author, ...period });
export const cancelSchema = z.strictObject({ author, reason: z.string().optional() });

export const requestSignoffSchema = z.strictObject({
  author,
  reason: z.string().optional().describe("Required while a person's concern is open."),
  rule: ruleSchema.optional(),
  ...period,
});

export const stakeholdersSchema = z.strictObject({
  author,
  add: names.optional(),
  remove: names.optional(),
});

export const resolveSchema = z.strictObject({
  author,
  status: z.enum(RESOLUTIONS),
  reason: z.string().optional().describe('Required for `declined`.'),
});

export type Rule = z.infer<typeof ruleSchema>;
export type OpenRoundRequest = z.infer<typeof openRoundSchema>;
