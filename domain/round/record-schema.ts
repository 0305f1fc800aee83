import { z } from 'zod';
import * as words from './vocabulary.js';

export const RECORD_FORMAT = 1;

const [text, number, yesNo] = [z.string(), z.number(), z.boolean()];
const [texts, reason, decision] = [z.array(text), text.optional(), z.enum(words.DECISIONS)];
const instant = text.describe('An ISO 8601 instant in UTC.');

export const itemSchema = z.object({
  id: text.describe('F1, F2, …'),
  author: text,
  agent: yesNo.describe("An agent's items are advisory."),
  type: z.enum(words.ITEM_TYPES),
  text,
  status: z.enum(['open', ...words.RESOLUTIONS]),
  section: text.optional(),
  priority: z.enum(words.PRIORITIES).optional(),
  at: instant,
  late: yesNo,
  linked_issue: number.optional(),
  resolved_by: text.optional(),
  reason,
});

export const stakeholderSchema = z.object({
  login: text,
  responded: yesNo.describe('Since feedback was last opened.'),
  decision: decision.exclude(['withdraw']).optional(),
  note: text.optional(),
  decided_at: instant.optional(),
  content_hash: text.optional().describe('On an approval: the content that it is for.'),
  stale: yesNo.optional().describe('On an approval: the content has changed since.'),
  changed_sections: texts.optional().describe('Since a stale approval.'),
});

const proposalSchema = z.object({
  number,
  section: text,
  old_text: text,
  new_text: text,
  rationale: text,
  items: texts.describe('The items that it answers.'),
  status: z.enum(['open', 'accepted']),
});

const relatedSchema = z.object({
  path: text,
  title: text,
  state: text.describe('As it was when the round opened.'),
  decided_at: text.nullable(),
});

const verdictSchema = z.object({
  state: z.enum(words.VERDICT_STATES),
  reason: text.describe('The arithmetic, and who is missing.'),
  approvals: number,
  needed: number,
  missing: texts,
  blocked_by: texts,
});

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

const owner_counts = yesNo.optional().describe("Whether the owner's own approval counts.");
const ruleSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('count'),
    minimum_approvals: z.int().min(1).optional().describe('By default 2, or everyone if fewer.'),
    owner_counts,
  }),
  z.strictObject({
    type: z.literal('percentage'),
    percentage: z
      .union([number.gt(0).max(100), text.regex(/^[1-9]\d{0,2}\/[1-9]\d{0,2}$/)])
      .optional()
      .describe('Of those who do not abstain: 66 by default, or a fraction such as "2/3".'),
    owner_counts,
  }),
  z.strictObject({
    type: z.literal('required_approvers'),
    required_approvers: z.array(text.trim().min(1).max(100)).min(1).max(200),
    minimum_optional: z.int().min(0).optional(),
    owner_counts,
  }),
]);

/**
 * A record's front matter. The API shows its parts, and adds to them in its own schemas, so that no
 * change there can shut out a stored record. Keys may be added here, but never renamed or required.
 */
export const recordSchema = z.object({
  format: z.literal(RECORD_FORMAT),
  uid: text,
  /** The id of the last comment that the round took. */
  last_comment: number.optional(),
  number,
  outcome: z.enum(words.OUTCOMES),
  document: z.object({
    type: text.describe('The name of its kind.'),
    key: text,
    path: text,
    details: text
      .optional()
      .describe('The file beside it that holds its fields, such as kep.yaml.'),
    title: text,
    version: text,
    content_hash: text,
    content_hash_version: number.optional().describe('1 if absent.'),
  }),
  /** What the content hash needs to find the Status again, whatever the configuration is by then. */
  convention: z
    .object({
      family: z.enum(['product', 'decision']),
      fields: z.record(text, texts),
      statuses: z.record(text, texts),
      details: text.optional(),
    })
    .optional(),
  owner: text,
  opened_at: instant,
  closed_at: instant,
  deadline: instant,
  time_zone: text,
  issue: z.object({ number, url: text }).nullable(),
  verdict: verdictSchema.optional(),
  summary: text,
  related: z
    .array(relatedSchema)
    .optional()
    .describe('Up to three earlier decisions on its subject.'),
  opened_by: text,
  stakeholders: z.array(stakeholderSchema),
  agents: texts,
  items: z.array(itemSchema),
  reminders_sent: number,
  proposals: z.array(proposalSchema),
  rule: ruleSchema,
  signoff_reason: reason.describe('Why sign-off began despite open concerns.'),
  history: z.array(z.object({ at: instant, by: text.optional(), event: text }).and(factSchema)),
  warnings: texts,
  /** How many files hold the items, this one included, if more than one. */
  item_files: number.int().min(1).max(100).optional(),
});

export type RoundRecord = z.infer<typeof recordSchema>;
export type Fact = z.infer<typeof factSchema>;
export type HistoryEntry = Fact & { at: string; by?: string };
