import { z } from 'zod';
import { itemSchema, recordSchema, stakeholderSchema, versionSchema } from './record-schema.js';
import { ruleSchema } from './requests.js';
import { STAGES } from './vocabulary.js';

const {
  format,
  uid,
  last_comment,
  item_files,
  convention,
  conventions,
  versions,
  outcome,
  closed_at,
  ...recorded
} = recordSchema.shape;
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

export const doneSchema = z.object({ by: z.string(), at: opened_at, note: z.string().optional() });

const actionSchema = z
  .object({
    id: z.string().describe('A1, A2, …'),
    text: z.string().describe('Plain text on one line.'),
    assignee: z.string().describe("The first person it names, or else the round's owner."),
    from: z.string().describe('Who wrote it.'),
    item: z.string().optional().describe("The deferred item. Absent for a decision's note."),
    done: doneSchema.nullable(),
  })
  .meta({ id: 'RoundAction' });

const checkSchema = z.object({
  state: z.enum(['pending', 'failure', 'success']),
  description: z.string(),
});

const heading = {
  id: z.string().describe("`<kind>:<key>` while it is the document's latest round."),
  permanent_id: z.string().describe('`<kind>:<key>:<n>`, which names this round for ever.'),
  stage: z.enum(STAGES),
  outcome: outcome.optional(),
  closed_at: closed_at.optional(),
  record: z.string().optional().describe('The path of the closing record.'),
  postponed_until: recorded.postponed_until,
};

export const roundSchema = z
  .object({
    ...heading,
    ...recorded,
    items: z.array(itemSchema.meta({ id: 'RoundItem' })),
    next_reminder: deadline.nullable(),
    digest: digestSchema.optional(),
    rule: ruleSchema.describe('Frozen once sign-off starts.'),
    added_rule: ruleSchema.optional().describe("A request's condition, beside a binding rule."),
    changes: z
      .array(z.object({ content_hash: z.string(), diff: z.string() }))
      .optional()
      .describe('What has changed since each content that a stale approval is for.'),
    versions: z
      .array(versionSchema.meta({ id: 'RoundVersion' }))
      .optional()
      .describe('The contents that it has seen, oldest first. Absent for a pull request.'),
    history: z.array(historyEntrySchema),
    check: checkSchema
      .optional()
      .describe("What an open round says about its pull request's head commit."),
    actions: z.array(actionSchema).optional().describe('Once the round has closed.'),
    temporal_url: z.string().optional().describe('While the round is open.'),
  })
  .meta({ id: 'Round' });

export const roundTextSchema = z
  .object({
    path: z.string(),
    text: z.string().describe('With LF line ends, however the file is saved.'),
    content_hash: z.string(),
    current: z.boolean().describe("It is today's file."),
    why_not: z.string().optional().describe('Why nobody can edit this file through Plenum.'),
    details: z.object({ path: z.string(), text: z.string() }).optional(),
  })
  .meta({ id: 'RoundText' });

/** A round in a list. An open round keeps it in its workflow's memo. */
export const roundRowSchema = z
  .object({
    ...heading,
    ...{ number, document, owner, opened_at, deadline, time_zone, issue, verdict },
    stakeholders: z.array(
      stakeholderSchema.pick({
        ...{ login: true, responded: true, decision: true, stale: true },
        ...{ delegate: true, decided_by: true },
      }),
    ),
    pull_request: recorded.pull_request
      .unwrap()
      .pick({ number: true, url: true })
      .extend({
        paths: z.array(z.string()).optional().describe('Of all its documents.'),
        content_hashes: z
          .array(z.string())
          .optional()
          .describe('Of those that it does not delete.'),
      })
      .optional(),
    item_count: z.number(),
    open_items: z.number(),
    owes_feedback: logins,
    owes_signoff: logins.describe('Those with no decision yet.'),
    stale_approvals: logins.describe('Those who approved an earlier content.'),
    owes_reply: z
      .array(
        z.object({
          login: z.string(),
          from: z.string().describe('Who wrote to them last.'),
          excerpt: z.string().describe('The start of what was written.'),
          items: itemIds.describe('The latest few, latest first.'),
          item_count: z.number(),
        }),
      )
      .optional()
      .describe('Those whom someone has answered or mentioned on an open item.'),
    waits_on_owner: z.array(
      z.object({
        kind: z.enum([
          'close_feedback',
          'synthesis',
          'proposals',
          'blocked',
          'held',
          'no_quorum',
          'merge',
        ]),
        detail: z.string(),
      }),
    ),
  })
  .meta({ id: 'RoundRow' });

export type Round = z.infer<typeof roundSchema>;
export type RoundRow = z.infer<typeof roundRowSchema>;
export type RoundText = z.infer<typeof roundTextSchema>;
export type Item = Round['items'][number];
export type Stakeholder = Round['stakeholders'][number];
export type Proposal = Round['proposals'][number];
export type RoundAction = z.infer<typeof actionSchema>;
export type Done = z.infer<typeof doneSchema>;
export type Related = NonNullable<Round['related']>[number];
export type PullDocument = NonNullable<Round['pull_request']>['documents'][number];
export type FurtherPolicy = NonNullable<Round['further_policies']>[number];
export type Policy = NonNullable<Round['policy']>;
export type LiftedBlock = NonNullable<Round['lifted_blocks']>[number];
export type KeptComment = NonNullable<Round['comments']>[number];
export type Digest = NonNullable<Round['digest']>;
export type Verdict = NonNullable<Round['verdict']>;
/** What an item says. */
export type Words = Pick<Item, 'text' | 'quote' | 'replacement'>;
