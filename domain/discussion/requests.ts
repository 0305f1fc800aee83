import { z } from 'zod';
import { ballotSchema, voteSchema, voteSummarySchema } from './discussion.js';

const DEFAULT_MAX_TURNS = 6;

const name = z
  .string()
  .trim()
  .max(100)
  .regex(
    /^@?[\p{L}\p{N}][^\p{C}\p{Zl}\p{Zp}<>,:`*\\]*$/u,
    'expected a name on one line that starts with a letter or digit and has none of < > , : ` * \\',
  );

const author = name
  .optional()
  .describe('Needed without tokens; with one, its login is the author.');

const title = z.string().trim().min(1).max(300);
const participants = z.array(name).max(200).optional();

export const newDiscussionSchema = z.strictObject({
  path: z.string().describe('In the workspace, ending in .discussion.md.'),
  title,
  body: z.string().describe('The proposal, as Markdown.'),
  template: z.string().optional().describe('By default, feature.'),
  participants: participants.describe(
    'Agents and people. By default architect, security and pragmatist.',
  ),
});

export const proposalRequestSchema = z.strictObject({
  author,
  body: z.string().describe('The whole proposal, as Markdown.'),
  title: title.optional().describe('By default, it stays.'),
  participants: participants.describe('The whole list. By default, it stays.'),
  revision: z
    .string()
    .optional()
    .describe(
      "The proposal_revision that you read, or the file's revision. A stale one is refused.",
    ),
});

const choiceSchema = z.enum([...ballotSchema.options, 'KEEP']);

export const commentRequestSchema = z.strictObject({
  author,
  text: z.string().default('').describe('Markdown. It may be empty if there is a vote.'),
  vote: z
    .preprocess((vote) => (typeof vote === 'string' ? vote.toUpperCase() : vote), choiceSchema)
    .nullish()
    .describe(
      'It beats the text, and KEEP casts none. By default, the last VOTE: marker in the text.',
    ),
  content_hash: z
    .string()
    .optional()
    .describe('As you read it. A READY is refused if the proposal has changed since.'),
  phase: z.string().optional().describe('As you read it. A READY is refused in any other phase.'),
  strict: z
    .boolean()
    .optional()
    .describe('Refuse the comment if a marker in it has no effect, as with an unknown id.'),
});

export const phaseRequestSchema = z.strictObject({
  author,
  phase: z.string().optional().describe('By default, the next one.'),
});

export const turnRequestSchema = z.strictObject({
  author: name
    .optional()
    .describe("Who asks the callout. With a token, that is the token's login."),
  participants: z
    .array(name)
    .min(1)
    .optional()
    .describe('By default the agents with an unanswered mention, else all listed agents.'),
  callout: z
    .string()
    .optional()
    .describe('A question for everyone who is asked. It is kept in the thread.'),
});

export const deliberationRequestSchema = z.strictObject({
  max_turns: z.number().int().min(1).max(100).default(DEFAULT_MAX_TURNS),
  token_budget: z
    .number()
    .int()
    .min(1)
    .optional()
    .describe('No further turn starts once this many tokens are used.'),
});

const tokensSchema = z.object({ input: z.number(), output: z.number() });

const responseSchema = z.object({
  participant: z.string(),
  status: z.enum(['replied', 'no_response', 'failed']),
  comment: z.string().optional(),
  vote: voteSchema.optional(),
  error: z.string().optional(),
  error_code: z.string().optional(),
  tokens: tokensSchema.optional(),
});

const countSchema = z.object({
  vote_summary: voteSummarySchema,
  consensus_reached: z.boolean(),
  consensus_reason: z.string(),
  status_promoted: z.boolean(),
  new_status: z.string().optional(),
  phase: z.string().describe('The phase that the discussion is in now.'),
});

export const turnResultSchema = countSchema
  .extend({ responses: z.array(responseSchema) })
  .meta({ id: 'TurnResult' });

export const deliberationResultSchema = countSchema
  .extend({
    stop_reason: z.enum([
      'consensus',
      'needs_person',
      'no_new_replies',
      'max_turns',
      'token_budget',
    ]),
    turns: z.number().describe('How many turns ran.'),
    tokens: tokensSchema,
    history: z.array(
      z.object({ phase: z.string(), responses: z.array(responseSchema.omit({ comment: true })) }),
    ),
  })
  .meta({ id: 'DeliberationResult' });

export type NewDiscussion = z.infer<typeof newDiscussionSchema>;
/** What a request can say about its author's vote. */
export type VoteChoice = z.infer<typeof choiceSchema>;
export type CommentRequest = z.infer<typeof commentRequestSchema>;
export type ProposalRequest = z.infer<typeof proposalRequestSchema>;
export type PhaseRequest = z.infer<typeof phaseRequestSchema>;
export type TurnRequest = z.infer<typeof turnRequestSchema>;
export type DeliberationRequest = z.infer<typeof deliberationRequestSchema>;
export type Tokens = z.infer<typeof tokensSchema>;
export type TurnResponse = z.infer<typeof responseSchema>;
/** How the votes stood after an append, and what came of it. */
export type Count = z.infer<typeof countSchema>;
export type TurnResult = z.infer<typeof turnResultSchema>;
export type DeliberationResult = z.infer<typeof deliberationResultSchema>;
export type StopReason = DeliberationResult['stop_reason'];

/** A request that the API has checked. Its id makes it safe to carry out twice. */
interface Command {
  id: string;
  path: string;
}

export type CreateCommand = Command & NewDiscussion;
export type CommentCommand = Command & CommentRequest & { author: string };
export type PhaseCommand = Command & PhaseRequest & { author: string };
export type ProposalCommand = Command & ProposalRequest & { author: string };
