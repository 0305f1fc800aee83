import { z } from 'zod';
import type { IssueEvent } from '../../adapters/forge/forge.js';
import { giteaWebhook } from '../../adapters/forge/gitea/webhook.js';
import { githubWebhook } from '../../adapters/forge/github/webhook.js';
import { kindsOf } from '../../config/kinds.js';
import { watchesPulls } from '../../domain/document/kinds.js';
import type { IssueChange } from '../../domain/forge.js';
import type { RoundComment } from '../../domain/round/events.js';
import { pullName } from '../../domain/round/ids.js';
import { readComment } from '../../domain/round/issue-venue.js';
import { cutIds, labelledDocuments, linkedReviews } from '../../domain/round/labels.js';
import {
  CHECK_WORKFLOW,
  checkId,
  FOLLOW_ISSUE_WORKFLOW,
  FOLLOW_PULL_WORKFLOW,
  followIssueId,
  followPullId,
  lookAgainSignal,
  nudgeRound,
  ROUNDS_QUEUE,
} from '../../workflows/contracts/round.js';
import type { ApiContext, Routes } from '../context.js';
import { promptly } from '../deadlines.js';

type Target = Pick<ApiContext, 'temporal'> & { hasPulls: boolean };

export const webhookRoutes: Routes = async (app, { context }) => {
  // The signature is over the bytes as they were sent.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (_: unknown, bytes: Buffer) => bytes);

  const target = { temporal: context.temporal, hasPulls: watchesPulls(kindsOf(context.config)) };
  const readers = {
    github: githubWebhook(context.config.github?.repo, context.env),
    gitea: giteaWebhook(context.config.gitea?.repo, context.env),
  };
  const schema = {
    tags: ['rounds'],
    summary: 'Take a signed delivery about an issue or a pull request',
    response: { 202: z.object({ accepted: z.literal(true) }) },
  };
  for (const [forge, read] of Object.entries(readers)) {
    app.post(
      `/v1/webhooks/${forge}`,
      { config: { access: 'signed' }, schema },
      async ({ headers, body }, reply) => {
        const event = read({ headers, body: Buffer.isBuffer(body) ? body : '' });
        if (event) await promptly(context.temporal, () => passOn(target, event));
        return reply.code(202).send({ accepted: true });
      },
    );
  }
};

async function passOn(target: Target, event: IssueEvent | { queued: string }): Promise<void> {
  if ('queued' in event) return passQueued(target, event.queued);
  const { comment, ...issue } = event;
  const carried = comment && readComment(comment, comment.altered);
  return issue.isPull ? passToPull(target, issue, carried) : passToIssue(target, issue, carried);
}

async function passQueued({ temporal, hasPulls }: Target, commit: string): Promise<void> {
  if (!hasPulls) return;
  await temporal.workflow.start(CHECK_WORKFLOW, {
    workflowId: checkId(commit),
    workflowIdConflictPolicy: 'USE_EXISTING',
    taskQueue: ROUNDS_QUEUE,
    args: [{ commit, otherwise: 'pass' }, true],
  });
}

async function passToPull(
  { temporal, hasPulls }: Target,
  { number, repository }: IssueChange,
  comment?: RoundComment,
): Promise<void> {
  if (await nudgeRound(temporal, pullName(number, repository), { comment })) return;
  if (!hasPulls) return;
  await temporal.workflow.signalWithStart(FOLLOW_PULL_WORKFLOW, {
    workflowId: followPullId({ number, repository }),
    taskQueue: ROUNDS_QUEUE,
    args: [{ number, repository }],
    signal: lookAgainSignal,
    signalArgs: [undefined],
  });
}

async function passToIssue(
  { temporal }: Target,
  issue: IssueChange,
  carried?: RoundComment,
): Promise<void> {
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
