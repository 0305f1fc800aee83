import { z } from 'zod';

export const VOTES = ['READY', 'CHANGES', 'REJECT', 'ABSTAIN'] as const;

export const voteSchema = z.enum(VOTES);
export type Vote = z.infer<typeof voteSchema>;

/** What a comment can say about its author's vote. */
export const ballotSchema = z.enum([...VOTES, 'WITHDRAW']);
export type Ballot = z.infer<typeof ballotSchema>;

const line = z.number().describe('The line of the file, from 1.');
const time = z.string().nullable().describe('Null for what was written by hand.');

const metadataSchema = z.object({
  title: z.string(),
  phase: z.string(),
  status: z.string(),
  template: z.string(),
  participants: z.array(z.string()),
  created: time,
});

const phaseSchema = z.object({
  name: z.string(),
  goal: z.string(),
  instructions: z.string(),
  voting: z.boolean(),
  next_phase: z.string().nullable(),
});

const commentSchema = z.object({
  id: z.string().nullable().describe('Null for a comment written by hand.'),
  author: z.string(),
  agent: z.boolean(),
  body: z.string(),
  vote: ballotSchema.nullable(),
  stale: z.boolean().optional().describe('True for a READY on another text of the proposal.'),
  notice: z.string().optional().describe('Why the vote in its text does not count.'),
  warnings: z.array(z.string()).optional().describe('Slips in its text, such as an unknown id.'),
  phase: z.string().describe('The phase in which it was written.'),
  at: time,
  line,
});

export const dissentSchema = z.array(z.object({ participant: z.string(), vote: voteSchema }));

const changeSchema = z.object({
  kind: z.enum(['phase', 'status']),
  from: z.string(),
  to: z.string(),
  author: z.string(),
  at: z.string(),
  dissent: dissentSchema.optional().describe('The agents that objected when the vote passed.'),
  line,
});

export const editSchema = z.object({
  author: z.string(),
  at: z.string(),
  changed: z.array(z.enum(['title', 'proposal', 'participants'])),
  added: z.array(z.string()).describe('The participants that it added.'),
  removed: z.array(z.string()).describe('The participants that it removed.'),
  line,
});

export const calloutSchema = z.object({
  author: z.string(),
  at: z.string(),
  to: z.array(z.string()).describe('The agents that were asked.'),
  text: z.string(),
  line,
});

const item = { id: z.string(), participant: z.string(), line };

const decisionSchema = z.object({
  ...item,
  decision: z.string(),
  rationale: z.string(),
  supporters: z.array(z.string()),
});

const questionSchema = z.object({
  ...item,
  question: z.string(),
  status: z.enum(['OPEN', 'PARTIAL', 'ANSWERED']),
});

const actionSchema = z.object({
  ...item,
  action: z.string(),
  assignee: z.string().nullable(),
  status: z.enum(['TODO', 'ASSIGNED', 'DONE']),
});

const concernSchema = z.object({
  ...item,
  concern: z.string(),
  status: z.enum(['OPEN', 'RESOLVED']),
});

const mentionSchema = z.object({ from: z.string(), to: z.string(), context: z.string(), line });

const voterSchema = z.object({
  participant: z.string(),
  agent: z.boolean(),
  vote: voteSchema
    .nullable()
    .describe('Null for a listed participant who has not voted, and for a stale READY.'),
  stale: z
    .boolean()
    .optional()
    .describe('True if they voted READY, and the proposal has changed since.'),
  counted: z.boolean().describe('False for an advisory agent.'),
  failed: z
    .string()
    .optional()
    .describe('The error code, if this agent failed when it was last asked in this phase.'),
});

export const voteSummarySchema = z
  .object({ READY: z.number(), CHANGES: z.number(), REJECT: z.number(), ABSTAIN: z.number() })
  .describe('Counted votes only.');

const consensusSchema = z.object({
  reached: z.boolean(),
  reason: z.string().describe('Why the rule is met, or what is missing.'),
  rule: z.string().nullable().describe('The rule in words; null if the phase does not vote.'),
});

export const discussionSchema = z
  .object({
    path: z.string(),
    body: z.string().describe('The proposal, as Markdown.'),
    content_hash: z.string().describe('Of the words in the title and the proposal.'),
    proposal_revision: z.string().describe('Changes with the proposal, title or participants.'),
    editable: z.boolean().describe('False once the status is neither OPEN nor DRAFT.'),
    metadata: metadataSchema,
    phases: z.array(phaseSchema).describe('The phases of the template, in order.'),
    comments: z.array(commentSchema),
    changes: z.array(changeSchema).describe('Phase and status changes, oldest first.'),
    edits: z.array(editSchema).describe('The edits made through Plenum, oldest first.'),
    callouts: z.array(calloutSchema).describe('The questions that turns began with.'),
    votes: z.array(voterSchema),
    vote_summary: voteSummarySchema,
    consensus: consensusSchema,
    decisions: z.array(decisionSchema),
    questions: z.array(questionSchema),
    actions: z.array(actionSchema),
    concerns: z.array(concernSchema),
    awaiting: z.array(mentionSchema),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'Discussion' });

export const commentAnswerSchema = discussionSchema
  .extend({ notice: z.string().optional().describe('Why the vote in your text does not count.') })
  .meta({ id: 'CommentedDiscussion' });

export const discussionRowSchema = discussionSchema
  .pick({ path: true, metadata: true, vote_summary: true, consensus: true, warnings: true })
  .extend({
    comment_count: z.number(),
    open_questions: z.number(),
    updated: time,
  })
  .meta({ id: 'DiscussionRow' });

export const templateRowSchema = z.object({
  name: z.string(),
  phases: z.array(phaseSchema),
  error: z.string().optional().describe('Why its file cannot be used.'),
});

export type TemplateRow = z.infer<typeof templateRowSchema>;
export type Discussion = z.infer<typeof discussionSchema>;
export type DiscussionRow = z.infer<typeof discussionRowSchema>;
export type Metadata = Discussion['metadata'];
export type PhaseInfo = z.infer<typeof phaseSchema>;
export type Comment = z.infer<typeof commentSchema>;
export type Change = z.infer<typeof changeSchema>;
export type Edit = z.infer<typeof editSchema>;
export type Callout = z.infer<typeof calloutSchema>;
export type Dissent = z.infer<typeof dissentSchema>;
export type Decision = z.infer<typeof decisionSchema>;
export type Question = z.infer<typeof questionSchema>;
export type Action = z.infer<typeof actionSchema>;
export type Concern = z.infer<typeof concernSchema>;
export type Mention = z.infer<typeof mentionSchema>;
export type Voter = z.infer<typeof voterSchema>;
export type VoteSummary = Discussion['vote_summary'];
export type Consensus = Discussion['consensus'];

/** Undefined if the file names a phase that its template lacks. */
export function currentPhase({ phases, metadata }: Discussion): PhaseInfo | undefined {
  return phases.find(({ name }) => name === metadata.phase);
}

export function discussionRow(discussion: Discussion): DiscussionRow {
  const { path, metadata, vote_summary, consensus, warnings, comments, changes } = discussion;
  const times = [...comments, ...changes, ...discussion.edits, ...discussion.callouts].flatMap(
    ({ at }) => at ?? [],
  );
  return {
    path,
    metadata,
    vote_summary,
    consensus,
    warnings,
    comment_count: comments.length,
    open_questions: discussion.questions.filter(({ status }) => status !== 'ANSWERED').length,
    updated: times.sort().at(-1) ?? metadata.created,
  };
}

/** Keeps a file that cannot be read in the list, with the reason. */
export function unreadableRow(path: string, { message }: Error): DiscussionRow {
  return {
    path,
    metadata: {
      title: path,
      phase: 'unknown',
      status: 'UNREADABLE',
      template: 'unknown',
      participants: [],
      created: null,
    },
    vote_summary: { READY: 0, CHANGES: 0, REJECT: 0, ABSTAIN: 0 },
    consensus: { reached: false, reason: message, rule: null },
    warnings: [message],
    comment_count: 0,
    open_questions: 0,
    updated: null,
  };
}
