import { z } from 'zod';
import { decisionFilterSchema } from '../../domain/decision/schemas.js';
import { badRequest } from '../../domain/errors.js';
import { STAGES } from '../../domain/round/vocabulary.js';
import { ownLogin } from '../inbox/whoami.js';
import { pathPart, tool, type Tool } from './tool.js';

// The defaults keep an answer small enough for a model's context.
const PAGE_ITEMS = 25;
const LATEST_COMMENTS = 20;
const FILE_CHARACTERS = 40_000;

const limit = z.int().min(1).max(500).default(PAGE_ITEMS);
const cursor = z.string().optional().describe('The `next` of the page before.');

export const READ_TOOLS: Tool[] = [
  tool({
    name: 'get_inbox',
    title: 'What waits on me?',
    description:
      'What waits on a person, most urgent first: feedback, sign-offs and votes owed, stale approvals, mentions, actions, and decisions as the owner of a round. What they owe as a delegate begins with "For NAME:".',
    input: z.strictObject({
      login: pathPart.optional().describe('A login or an alias. By default, the user.'),
      limit,
    }),
    effect: 'reads',
    async call(input, { api, author }) {
      const login = input.login ?? (await ownLogin(api, author));
      if (!login) throw badRequest('login_required', 'Ask the user for their login, and give it.');
      const inbox = await api.get('/v1/inbox/{login}', { login });
      return { ...inbox, items: inbox.items.slice(0, input.limit), total: inbox.items.length };
    },
  }),

  tool({
    name: 'list_discussions',
    title: 'List discussions',
    description: 'A page of the discussions, each with its path, phase, status and tally.',
    input: z.strictObject({ limit, cursor }),
    effect: 'reads',
    call: ({ limit, cursor }, { api }) => api.get('/v1/discussions', { limit, cursor }),
  }),

  tool({
    name: 'get_discussion',
    title: 'Read a discussion',
    description:
      'A discussion: the proposal, the latest comments, the votes and what is missing for consensus, and its decisions, questions, concerns and actions.',
    input: z.strictObject({
      path: pathPart.describe('In the workspace, ending in .discussion.md.'),
      latest_comments: z.int().min(0).default(LATEST_COMMENTS),
    }),
    effect: 'reads',
    async call({ path, latest_comments }, { api }) {
      const discussion = await api.get('/v1/discussions/{path}', { path });
      const omitted = Math.max(0, discussion.comments.length - latest_comments);
      const comments = discussion.comments.slice(omitted);
      return { ...discussion, comments, comments_omitted: omitted };
    },
  }),

  tool({
    name: 'list_rounds',
    title: 'List feedback rounds',
    description:
      'A page of the feedback rounds, each with its stage, deadline and who owes what, or its outcome once it has closed.',
    input: z.strictObject({ stage: z.enum(['open', ...STAGES]).optional(), limit, cursor }),
    effect: 'reads',
    call: ({ stage, limit, cursor }, { api }) => api.get('/v1/rounds', { stage, limit, cursor }),
  }),

  tool({
    name: 'get_round',
    title: 'Read a feedback round',
    description:
      'A round: its rule, who has responded or decided, its feedback items, comments, proposals and verdict. Only `outcome` says how it ended: approved, rejected, postponed, cancelled, superseded, or bypassed, which is a merge without approval. A round on a pull request also has `pull_request` with its documents, and `check` while it is open; a push can undo its verdict until the merge, and read_file does not show its text before that. A verdict in `final_comment_period` is no approval yet, and can be stopped until `final_at`.',
    input: z.strictObject({
      id: pathPart.describe(
        '<kind>:<key>, such as prd:kites, adr:0007-queues, or pr:12 for a pull request; add :<n> for its nth round.',
      ),
    }),
    effect: 'reads',
    call: ({ id }, { api }) => api.get('/v1/rounds/{id}', { id }),
  }),

  tool({
    name: 'search_decisions',
    title: 'Why did we decide this?',
    description:
      'Searches every document and discussion, with the feedback and reasons of their rounds, best match first. Every word must occur, so give few. With no words, it lists the log, newest first.',
    input: z.strictObject({ ...decisionFilterSchema.shape, limit, cursor }),
    effect: 'reads',
    call: (query, { api }) => api.get('/v1/decisions', query),
  }),

  tool({
    name: 'get_decision',
    title: 'Read a decision',
    description:
      'A decision: who signed and in whose seat, who objected and why, its rounds, and what it supersedes or is superseded by.',
    input: z.strictObject({ path: pathPart.describe('As search_decisions gives it.') }),
    effect: 'reads',
    call: ({ path }, { api }) => api.get('/v1/decisions/{path}', { path }),
  }),

  tool({
    name: 'read_file',
    title: 'Read a document',
    description: "A Markdown document or generated diagram from Plenum's workspace.",
    input: z.strictObject({
      path: pathPart,
      offset: z.int().min(0).default(0).describe('The `next_offset` of the part before.'),
    }),
    effect: 'reads',
    async call({ path, offset }, { api }) {
      const characters = [...(await api.getText('/v1/files/{path}', { path }))];
      const end = offset + FILE_CHARACTERS;
      const text = characters.slice(offset, end).join('');
      return { path, text, next_offset: end < characters.length ? end : null };
    },
  }),
];
