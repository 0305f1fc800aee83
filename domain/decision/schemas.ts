import { z } from 'zod';
import { STATES } from '../document/convention.js';
import { pageQuerySchema } from '../page.js';

/** The kind of a discussion in the log. */
export const DISCUSSION_KIND = 'discussion';

const text = z.string();
/** `bypassed`: a pull request changed it, and was merged without approval. */
const state = z.enum([...STATES, 'bypassed']);

export const decisionFilterSchema = z.object({
  q: text.max(1000).optional().describe('Words that must all occur. It is text, never syntax.'),
  kind: text.max(100).optional().describe('A kind of document, or `discussion`.'),
  // A form sends an empty value for "any".
  state: z.enum([...state.options, '']).optional(),
  person: text.max(100).optional().describe('A login or an alias of someone who took part.'),
});

export const decisionQuerySchema = decisionFilterSchema.extend({
  limit: pageQuerySchema.shape.limit.unwrap().default(25),
  cursor: pageQuerySchema.shape.cursor,
});

const heading = {
  path: text,
  title: text,
  kind: text,
  state,
  decided_at: text
    .nullable()
    .describe("When the deciding round closed, or else a decided document's own date."),
  record: text.nullable().describe('The record of the deciding round, or else of the latest.'),
};

const caveats = {
  warnings: z.array(text).describe('Why the answer may be incomplete.'),
  indexing: z
    .object({ done: z.number(), total: z.number() })
    .optional()
    .describe('Present while files are still to be indexed, and the answer is incomplete.'),
};

export const decisionRowSchema = z
  .object({ ...heading, snippet: text.describe('The best passage, or the summary, on one line.') })
  .meta({ id: 'DecisionRow' });

export const decisionPageSchema = z
  .object({ items: z.array(decisionRowSchema), next: text.nullable(), ...caveats })
  .meta({ id: 'DecisionPage' });

const signatureSchema = z.object({
  login: text,
  at: text.nullable(),
  note: text.optional(),
  delegate_of: text.optional().describe('In whose seat.'),
  counted: z.literal(false).optional().describe('Present if the rule did not count it.'),
});

const objectionSchema = z.object({
  login: text,
  type: z.enum(['block', 'concern', 'reject', 'changes']),
  reason: text,
  at: text.nullable(),
  status: text.describe(
    '`standing` if it stood at the end, `lifted` if not, or how a concern was resolved.',
  ),
  answer: text.optional().describe('The reason that was given for resolving a concern.'),
  round: text.optional().describe("The round's permanent id."),
});

const roundSchema = z.object({
  id: text.describe("The round's permanent id."),
  outcome: text.nullable().describe('Null while the round is open.'),
  opened_at: text,
  closed_at: text.nullable(),
  record: text.nullable(),
  pull_request: z.object({ number: z.number(), url: text }).optional(),
  change: z
    .enum(['added', 'changed', 'deleted'])
    .optional()
    .describe(
      "Once a pull request's round has closed: what it did to this document, or would have.",
    ),
});

const linkSchema = z.object({
  path: text.nullable().describe('Null if the reference leads to no document in the log.'),
  title: text.describe("The document's title, or else the reference as it is written."),
});

export const decisionSchema = z
  .object({
    ...heading,
    summary: text,
    exists: z.boolean().describe('False if only its records are left.'),
    signed: z.array(signatureSchema).describe('In the deciding round, or by a READY vote.'),
    objections: z.array(objectionSchema).describe('From every closed round, or from votes.'),
    rounds: z.array(roundSchema).describe('Oldest first.'),
    supersedes: z.array(linkSchema),
    superseded_by: z.array(linkSchema),
    ...caveats,
  })
  .meta({ id: 'LoggedDecision' });

export type DecisionState = z.infer<typeof state>;
export type DecisionFilter = z.infer<typeof decisionFilterSchema>;
export type DecisionQuery = z.infer<typeof decisionQuerySchema>;
export type DecisionRow = z.infer<typeof decisionRowSchema>;
export type DecisionPage = z.infer<typeof decisionPageSchema>;
export type DecisionHeading = Omit<DecisionRow, 'snippet'>;
export type LoggedDecision = z.infer<typeof decisionSchema>;
export type Signature = z.infer<typeof signatureSchema>;
export type Objection = z.infer<typeof objectionSchema>;
export type DecisionLink = z.infer<typeof linkSchema>;
export type Indexing = NonNullable<DecisionPage['indexing']>;
