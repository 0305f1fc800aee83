import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import {
  deliberationRequestSchema,
  newDiscussionSchema,
  turnRequestSchema,
} from '../../domain/discussion/requests.js';
import { PlenumError } from '../../domain/errors.js';
import { flowRequestSchema } from '../../domain/flow/request.js';
import { feedbackSchema, openRoundSchema } from '../../domain/round/requests.js';
import { ITEM_TYPES } from '../../domain/round/vocabulary.js';
import type { Run } from '../../domain/run.js';
import { workflowDocsRequestSchema } from '../../domain/workflow-docs/schemas.js';
import { pathPart, tool, type Tool } from './tool.js';

/** MCP clients commonly give up on a call after a minute. */
const WAIT_SECONDS = 40;
const POLL_MS = 500;
const CANCEL_WAIT_SECONDS = 10;

const path = pathPart.describe("The discussion's path in the workspace.");
const runId = pathPart.describe('The `id` of a run.');
const roundId = pathPart.describe('The `id` of an open round, such as adr:0007-queues.');
const wait_seconds = z
  .int()
  .min(0)
  .max(600)
  .default(WAIT_SECONDS)
  .describe('How long to wait for the end. If the run is still `running`, go on with get_run.');

function unlessFailed(run: Run): Run {
  if (run.status !== 'failed' || !run.error) return run;
  throw new PlenumError({ ...run.error, run: run.id, temporal_url: run.temporal_url });
}

/**
 * Nothing here decides in a person's name. There is no comment on a discussion, whose text can carry
 * a vote, and what goes into a round is `assisted`: it is nobody's response, and holds no verdict.
 */
export const TRIGGER_TOOLS: Tool[] = [
  tool({
    name: 'open_round',
    title: 'Open feedback on a document',
    description:
      'Opens a feedback round on an RFC, ADR, PRD or other document, and notifies its stakeholders. Its path is enough; for a PRD, so is its name as document_key. For a pull request, give only its number as pull_request. The rest has defaults. Where its kind has a binding rule, `signoff` can only add a condition.',
    input: openRoundSchema.omit({ author: true, if_undecided: true, final_comment_period: true }),
    effect: 'replaces',
    call(request, { api, author }) {
      const guard = request.on_existing === 'reuse' && { if_undecided: true };
      return api.post('/v1/rounds', { body: { ...request, ...guard, author } });
    },
  }),

  tool({
    name: 'give_feedback',
    title: 'Give feedback on a document',
    description:
      "Adds an item to an open round in the user's name, so send only what they asked for. `quote` points at a passage, and `replacement` suggests new wording for it; check the answer's `warnings` for a quote that was not found. It is no sign-off, and does not count as the user's response. A stakeholder's concern during sign-off holds the verdict, so they must raise it in person.",
    input: feedbackSchema
      .omit({ around: true, content_hash: true })
      .extend({ id: roundId, type: z.enum(ITEM_TYPES) }),
    effect: 'adds',
    call: ({ id, ...feedback }, { api, author }) =>
      api.post('/v1/rounds/{id}/feedback', { id, body: { ...feedback, author, assisted: true } }),
  }),

  tool({
    name: 'reply_to_item',
    title: 'Reply to a feedback item',
    description:
      "Answers an item of an open round in the user's name, so send only what they asked for. Those in its thread are told. It resolves nothing, and does not count as the user's response.",
    input: z.strictObject({
      id: roundId,
      item: pathPart.describe('Such as F3.'),
      text: z.string(),
    }),
    effect: 'adds',
    call: ({ id, item, text }, { api, author }) =>
      api.post('/v1/rounds/{id}/items/{item}/replies', {
        ...{ id, item },
        body: { text, author, assisted: true },
      }),
  }),

  tool({
    name: 'create_discussion',
    title: 'Start a discussion',
    description: 'Writes a new discussion file that holds a proposal, and no comment or vote.',
    input: newDiscussionSchema,
    effect: 'adds',
    call: (body, { api }) => api.post('/v1/discussions', { body }),
  }),

  tool({
    name: 'run_turn',
    title: 'Run a turn',
    description: "Asks a discussion's agents to comment once. Their replies are appended to it.",
    input: turnRequestSchema.omit({ author: true }).extend({ path, wait_seconds }),
    effect: 'adds',
    call: ({ path, wait_seconds: waitSeconds, ...body }, { api, author }) =>
      api
        .post('/v1/discussions/{path}/turns', { path, body: { ...body, author }, waitSeconds })
        .then(unlessFailed),
  }),

  tool({
    name: 'run_deliberation',
    title: 'Run a deliberation',
    description:
      'Runs turns through the phases of a discussion, until consensus, a limit, or a person is needed.',
    input: deliberationRequestSchema.extend({ path, wait_seconds }),
    effect: 'adds',
    call: ({ path, wait_seconds: waitSeconds, ...body }, { api }) =>
      api
        .post('/v1/discussions/{path}/deliberations', { path, body, waitSeconds })
        .then(unlessFailed),
  }),

  tool({
    name: 'generate_flow',
    title: 'Draw a sequence diagram',
    description:
      'Draws the calls between source files, starting from one entry point: a function, or a route such as POST /bells.',
    input: flowRequestSchema.extend({ wait_seconds }),
    effect: 'adds',
    call: ({ wait_seconds: waitSeconds, ...body }, { api }) =>
      api.post('/v1/flows', { body, waitSeconds }).then(unlessFailed),
  }),

  tool({
    name: 'generate_workflow_docs',
    title: 'Generate workflow docs',
    description: 'Writes workflow docs and their diagrams from a PRD. read_file shows them.',
    input: workflowDocsRequestSchema.extend({ wait_seconds }),
    effect: 'replaces',
    call: ({ wait_seconds: waitSeconds, ...body }, { api }) =>
      api.post('/v1/workflow-docs', { body, waitSeconds }).then(unlessFailed),
  }),

  tool({
    name: 'get_run',
    title: 'Wait for a run',
    description: 'The status and result of a turn, deliberation, flow or workflow docs run.',
    input: z.strictObject({ run: runId, wait_seconds }),
    effect: 'reads',
    async call(input, { api, signal }) {
      const giveUp = Date.now() + input.wait_seconds * 1000;
      for (;;) {
        const run = await api.get('/v1/runs/{run}', { run: input.run });
        if (run.status !== 'running' || Date.now() >= giveUp) return unlessFailed(run);
        await sleep(POLL_MS, undefined, { signal });
      }
    },
  }),

  tool({
    name: 'cancel_run',
    title: 'Cancel a run',
    description: 'Stops a turn, deliberation, flow or workflow docs run that is under way.',
    input: z.strictObject({ run: runId }),
    effect: 'replaces',
    call: ({ run }, { api }) =>
      api.post('/v1/runs/{run}/cancel', { run, waitSeconds: CANCEL_WAIT_SECONDS }),
  }),
];
