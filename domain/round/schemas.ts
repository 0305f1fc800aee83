import { z } from 'zod';
import { ruleSchema } from './requests.js';
import {
  DECISIONS,
  DOCUMENT_TYPES,
  ITEM_TYPES,
  OUTCOMES,
  PRIORITIES,
  RESOLUTIONS,
  STAGES,
  VERDICT_STATES,
} from './vocabulary.js';

const instant = z.string().describe('An ISO 8601 instant in UTC.');
const logins = z.array(z.string());
const itemIds = z.array(z.string());

export const itemSchema = z
  .object({
    id: z.string().describe('F1, F2, …'),
    author: z.string(),
    agent: z.boolean().describe("An agent's items are advisory."),
    type: z.enum(ITEM_TYPES),
    text: z.string(),
    status: z.enum(['open', ...RESOLUTIONS]),
    section: z.string().optional(),
    priority: z.enum(PRIORITIES).optional(),
    at: instant,
    late: z.boolean(),
    linked_issue: z.number().optional(),
    resolved_by: z.string().optional(),
    reason: z.string().optional(),
  })
  .meta({ id: 'RoundItem' });

export const stakeholderSchema = z.object({
  login: z.string(),
  responded: z.boolean().describe('Since feedback was last opened.'),
  decision: z.enum(DECISIONS).exclude(['withdraw']).optional(),
  note: z.string().optional(),
  decided_at: instant.optional(),
  content_hash: z.string().optional().describe('On an approval: the content that it is for.'),
  stale: z.boolean().optional().describe('On an approval: the content has changed since.'),
  changed_sections: z.array(z.string()).optional().describe('Since a stale approval.'),
});

export const digestSchema = z.object({
  responded: logins,
  missing: logins,
  sections: z.array(z.object({ section: z.string().nullable(), items: itemIds })),
  conflicts: z.array(z.object({ section: z.string(), items: itemIds, authors: logins })),
});

export const proposalSchema = z.object({
  number: z.number(),
  section: z.string(),
  old_text: z.string(),
  new_text: z.string(),
  rationale: z.string(),
  items: itemIds.describe('The items that it answers.'),
  status: z.enum(['open', 'accepted']),
});

export const verdictSchema = z.object({
  state: z.enum(VERDICT_STATES),
  reason: z.string().describe('The arithmetic, and who is missing.'),
  approvals: z.number(),
  needed: z.number(),
  missing: logins,
  blocked_by: logins,
});

const historyEntrySchema = z.object({
  at: instant,
  by: z.string().optional().describe('Absent where a deadline or an edit caused it.'),
  kind: z.string().describe('Such as `decided`, `resolved` or `closed`.'),
  event: z.string().describe('In words, with the whole reason.'),
});

const heading = {
  id: z.string().describe("`prd:<key>` while it is the document's latest round."),
  permanent_id: z.string().describe('`prd:<key>:<n>`, which names this round for ever.'),
  number: z.number(),
  stage: z.enum(STAGES),
  outcome: z.enum(OUTCOMES).optional(),
  document: z.object({
    type: z.enum(DOCUMENT_TYPES),
    key: z.string(),
    path: z.string(),
    title: z.string(),
    version: z.string(),
    content_hash: z.string(),
    content_hash_version: z.number().default(1),
  }),
  owner: z.string(),
  opened_at: instant,
  closed_at: instant.optional(),
  deadline: instant,
  time_zone: z.string(),
  issue: z.object({ number: z.number(), url: z.string() }).nullable(),
  verdict: verdictSchema.optional(),
  record: z.string().optional().describe('The path of the closing record.'),
};

export const roundSchema = z
  .object({
    ...heading,
    summary: z.string(),
    opened_by: z.string(),
    stakeholders: z.array(stakeholderSchema),
    agents: logins,
    items: z.array(itemSchema),
    reminders_sent: z.number(),
    next_reminder: instant.nullable(),
    digest: digestSchema.optional(),
    proposals: z.array(proposalSchema),
    rule: ruleSchema.describe('Frozen once sign-off starts.'),
    signoff_reason: z.string().optional().describe('Why sign-off began despite open concerns.'),
    history: z.array(historyEntrySchema),
    warnings: z.array(z.string()),
    temporal_url: z.string().optional().describe('While the round is open.'),
  })
  .meta({ id: 'Round' });

/** A round in a list. An open round keeps it in its workflow's memo. */
export const roundRowSchema = z
  .object({
    ...heading,
    stakeholders: z.array(
      stakeholderSchema.pick({ login: true, responded: true, decision: true, stale: true }),
    ),
    item_count: z.number(),
    open_items: z.number(),
    owes_feedback: logins,
    owes_signoff: logins.describe('Those with no decision yet.'),
    stale_approvals: logins.describe('Those who approved an earlier content.'),
    waits_on_owner: z.array(
      z.object({
        kind: z.enum(['close_feedback', 'synthesis', 'proposals', 'blocked', 'no_quorum']),
        detail: z.string(),
      }),
    ),
  })
  .meta({ id: 'RoundRow' });

export type Item = z.infer<typeof itemSchema>;
export type Stakeholder = z.infer<typeof stakeholderSchema>;
export type Digest = z.infer<typeof digestSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Round = z.infer<typeof roundSchema>;
export type RoundRow = z.infer<typeof roundRowSchema>;
