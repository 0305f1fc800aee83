import { z } from 'zod';
import * as words from './vocabulary.js';

export const RECORD_FORMAT = 1;

const [text, number, yesNo] = [z.string(), z.number(), z.boolean()];
const texts = z.array(text);
const [reason, decision] = [text.optional(), z.enum(words.DECISIONS)];

const factSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['opened', 'feedback_reopened', 'deadline_moved']), due: text }),
  z.object({ kind: z.enum(['feedback_closed', 'signoff_expired']) }),
  z.object({ kind: z.literal('resolved'), item: text, status: z.enum(words.RESOLUTIONS), reason }),
  z.object({ kind: z.literal('proposal_accepted'), proposal: number, version: text }),
  z.object({ kind: z.literal('document_changed'), version: text }),
  /** The reason is that of a block which the removal lifted. */
  z.object({ kind: z.enum(['added', 'removed']), login: text, reason }),
  z.object({ kind: z.literal('signoff_requested'), reason }),
  z.object({ kind: z.literal('decided'), decision, reason }),
  z.object({ kind: z.literal('lapsed'), login: text, decision }),
  z.object({ kind: z.literal('closed'), outcome: z.enum(words.OUTCOMES), reason }),
  /** Up to 0.3.0, an entry was its wording alone. */
  z.object({ kind: z.literal('text').default('text'), event: text }),
]);

const entrySchema = z.object({ at: text, by: text.optional(), event: text });

export const recordedItemsSchema = z.array(
  z.object({
    id: text,
    author: text,
    agent: yesNo,
    type: z.enum(words.ITEM_TYPES),
    text,
    status: z.enum(['open', ...words.RESOLUTIONS]),
    section: text.optional(),
    priority: z.enum(words.PRIORITIES).optional(),
    at: text,
    late: yesNo,
    linked_issue: number.optional(),
    resolved_by: text.optional(),
    reason,
  }),
);

const ruleSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('count'), minimum_approvals: number.min(1).optional() }),
  z.object({
    type: z.literal('percentage'),
    percentage: z.union([number.gt(0), text.regex(/^[1-9]\d*\/[1-9]\d*$/)]).optional(),
  }),
  z.object({
    type: z.literal('required_approvers'),
    required_approvers: texts.min(1),
    minimum_optional: number.min(0).optional(),
  }),
]);

/**
 * A record's front matter. It shares nothing with the API's schemas, so that no change of those can
 * shut out a stored record. Keys may be added, but none is ever renamed or made required.
 */
export const recordSchema = z.object({
  format: z.literal(RECORD_FORMAT),
  uid: text,
  /** The id of the last comment that the round took. */
  last_comment: number.optional(),
  number,
  outcome: z.enum(words.OUTCOMES),
  document: z.object({
    type: z.enum(words.DOCUMENT_TYPES),
    key: text,
    path: text,
    title: text,
    version: text,
    content_hash: text,
    content_hash_version: number.default(1),
  }),
  owner: text,
  opened_at: text,
  closed_at: text,
  deadline: text,
  time_zone: text,
  issue: z.object({ number, url: text }).nullable(),
  verdict: z
    .object({
      state: z.enum(words.VERDICT_STATES),
      reason: text,
      approvals: number,
      needed: number,
      missing: texts,
      blocked_by: texts,
    })
    .optional(),
  summary: text,
  opened_by: text,
  stakeholders: z.array(
    z.object({
      login: text,
      responded: yesNo,
      decision: decision.exclude(['withdraw']).optional(),
      note: text.optional(),
      decided_at: text.optional(),
      content_hash: text.optional(),
      stale: yesNo.optional(),
      changed_sections: texts.optional(),
    }),
  ),
  agents: texts,
  items: recordedItemsSchema,
  reminders_sent: number,
  proposals: z.array(
    z.object({
      number,
      section: text,
      old_text: text,
      new_text: text,
      rationale: text,
      items: texts,
      status: z.enum(['open', 'accepted']),
    }),
  ),
  rule: ruleSchema.and(z.object({ owner_counts: yesNo.optional() })),
  signoff_reason: text.optional(),
  history: z.array(entrySchema.and(factSchema)),
  warnings: texts,
  /** How many files hold the items, this one included, if more than one. */
  item_files: number.int().min(1).max(100).optional(),
});

export type RoundRecord = z.infer<typeof recordSchema>;
export type Fact = z.infer<typeof factSchema>;
export type HistoryEntry = Fact & { at: string; by?: string };
