import { z } from 'zod';
import { readWebhook } from '../../config/github-webhook.js';
import { labelledDocuments, linkedReviews } from '../../domain/round/labels.js';
import { readComment } from '../../domain/round/read-comment.js';
import type { IssueEvent } from '../../domain/tracker/issue.js';
import {
  FOLLOW_ISSUE_WORKFLOW,
  followIssueId,
  nudgeRound,
  ROUNDS_QUEUE,
} from '../../workflows/contracts/round.js';
import type { ApiContext, Routes } from '../context.js';
import { promptly } from '../deadlines.js';

/** What Plenum's own edits cause, and nothing that a round acts on. */
const IGNORED_ISSUE_ACTIONS = ['edited', 'assigned', 'unassigned'];

export const webhookRoutes: Routes = async (app, { context }) => {
  // The signature is over the bytes as they were sent.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (_: unknown, bytes: Buffer) => bytes);

  app.post(
    '/v1/webhooks/github',
    {
      config: { access: 'signed' },
      schema: {
        tags: ['rounds'],
        summary: "Take a signed delivery of GitHub's issues and issue_comment events",
        response: { 202: z.object({ accepted: z.literal(true) }) },
      },
    },
    async ({ headers, body }, reply) => {
      const event = await readWebhook({
        secret: context.env.GITHUB_WEBHOOK_SECRET,
        repo: context.config.github?.repo,
        signature: headers['x-hub-signature-256']?.toString(),
        event: headers['x-github-event']?.toString(),
        body: Buffer.isBuffer(body) ? body : '',
      });
      if (event) await promptly(context.temporal, () => passOn(context, event));
      return reply.code(202).send({ accepted: true });
    },
  );
};

async function passOn({ temporal }: ApiContext, event: IssueEvent): Promise<void> {
  const { issue, labels, action, comment } = event;
  if (!comment && IGNORED_ISSUE_ACTIONS.includes(action)) return;
  // Whether a marked comment is Plenum's own shows only when the round reads it from GitHub.
  const carried =
    comment && !comment.marked ? readComment(comment, action !== 'created') : undefined;
  const documents = labelledDocuments(labels);
  for (const document of documents) {
    if (await nudgeRound(temporal, document, { issue, comment: carried })) return;
  }
  const mayBeLate = documents.length > 0 && (carried?.commands.length ?? 0) > 0;
  if (!mayBeLate && linkedReviews(labels).length === 0) return;
  await temporal.workflow.start(FOLLOW_ISSUE_WORKFLOW, {
    workflowId: followIssueId(issue),
    workflowIdConflictPolicy: 'USE_EXISTING',
    taskQueue: ROUNDS_QUEUE,
    args: [{ number: issue, labels }],
  });
}
