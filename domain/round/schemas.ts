import { z } from 'zod';
import { itemSchema, recordSchema, stakeholderSchema } from './record-schema.js';
import { ruleSchema } from './requests.js';
import { STAGES } from './vocabulary.js';

const { format, uid, last_comment, item_files, convention, outcome, closed_at, ...recorded } =
  recordSchema.shape;
const { number, document, owner, opened_at, deadline, time_zone, issue, verdict } = recorded;
const [logins, itemIds] = [z.array(z.string()), z.array(z.string())];

const digestSchema = z.object({
  responded: logins,
  missing: logins,
  sections: z.array(z.object({ section: z.string().nullable(), items: itemIds })),
  conflicts: z.array(z.object({ section: z.string(), items: itemIds, authors: logins })),
});

const historyEntrySchema = z.object({
  at: opened_at,
  by: z.string().optional().describe('Absent where a deadline or an edit caused it.'),
  kind: z.string().describe('Such as `decided`, `resolved` or `closed`.'),
  event: z.string().describe('In words, with the whole reason.'),
});

const heading = {
  id: z.string().describe("`<kind>:<key>` while it is the document's latest round."),
  permanent_id: z.string().describe('`<kind>:<key>:<n>`, which names this round for ever.'),
  stage: z.enum(STAGES),
  outcome: outcome.optional(),
  closed_at: closed_at.optional(),
  record: z.string().optional().describe('The path of the closing record.'),
};

export const roundSchema = z
  .object({
    ...heading,
    ...recorded,
    items: z.array(itemSchema.meta({ id: 'RoundItem' })),
    next_reminder: deadline.nullable(),
    digest: digestSchema.optional(),
    rule: ruleSchema.describe('Frozen once sign-off starts.'),
    history: z.array(historyEntrySchema),
    temporal_url: z.string().optional().describe('While the round is open.'),
  })
  .meta({ id: 'Round' });

/** A round in a list. An open round keeps it in its workflow's memo. */
export const roundRowSchema = z
  .object({
    ...heading,
    ...{ number, document, owner, opened_at, deadline, time_zone, issue, verdict },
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

export type Round = z.infer<typeof roundSchema>;
export type RoundRow = z.infer<typeof roundRowSchema>;
export type Item = Round['items'][number];
export type Stakeholder = Round['stakeholders'][number];
export type Proposal = Round['proposals'][number];
export type Related = NonNullable<Round['related']>[number];
export type Digest = NonNullable<Round['digest']>;
export type Verdict = NonNullable<Round['verdict']>;
