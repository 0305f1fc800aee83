import { z } from 'zod';
import type { IssueEvent } from '../../adapters/forge/forge.js';
import { giteaWebhook } from '../../adapters/forge/gitea/webhook.js';
import { githubWebhook } from '../../adapters/forge/github/webhook.js';
import { readComment } from '../../domain/round/issue-venue.js';
import { cutIds, labelledDocuments, linkedReviews } from '../../domain/round/labels.js';
import {
  FOLLOW_ISSUE_WORKFLOW,
  followIssueId,
  nudgeRound,
  ROUNDS_QUEUE,
} from '../../workflows/contracts/round.js';
import type { ApiContext, Routes } from '../context.js';
import { promptly } from '../deadlines.js';

export const webhookRoutes: Routes = async (app, { context }) => {
  // The signature is over the bytes as they were sent.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (_: unknown, bytes: Buffer) => bytes);

  const readers = {
    github: githubWebhook(context.config.github?.repo, context.env),
    gitea: giteaWebhook(context.config.gitea?.repo, context.env),
  };
  const schema = {
    tags: ['rounds'],
    summary: 'Take a signed delivery about an issue or its comments',
    response: { 202: z.object({ accepted: z.literal(true) }) },
  };
  for (const [forge, read] of Object.entries(readers)) {
    app.post(
      `/v1/webhooks/${forge}`,
      { config: { access: 'signed' }, schema },
      async ({ headers, body }, reply) => {
        const event = read({ headers, body: Buffer.isBuffer(body) ? body : '' });
        if (event && !('queued' in event))
          await promptly(context.temporal, () => passOn(context, event));
        return reply.code(202).send({ accepted: true });
      },
    );
  }
};

async function passOn({ temporal }: ApiContext, { comment, ...issue }: IssueEvent): Promise<void> {
  const carried = comment && readComment(comment, comment.altered);
  const documents = labelledDocuments(issue);
  for (const document of documents) {
    if (await nudgeRound(temporal, document, { issue: issue.number, comment: carried })) return;
  }
  const mayBeLate = documents.length > 0 && (carried?.commands.length ?? 0) > 0;
  if (!mayBeLate && linkedReviews(issue.labels).length + cutIds(issue).length === 0) return;
  await temporal.workflow.start(FOLLOW_ISSUE_WORKFLOW, {
    workflowId: followIssueId(issue),
    workflowIdConflictPolicy: 'USE_EXISTING',
    taskQueue: ROUNDS_QUEUE,
    args: [issue],
  });
}
