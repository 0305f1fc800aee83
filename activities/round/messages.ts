import type { Brief } from '../../domain/round/brief.js';
import { issueLabels, REPLACED_LABELS } from '../../domain/round/labels.js';
import type { Channel, Notice } from '../../domain/round/notices.js';
import { issueBody, issueTitle } from '../../domain/round/templates/issue.js';
import {
  commentFor,
  plainMessageFor,
  replacedComment,
  workflowDocsComment,
  workflowDocsFailedComment,
} from '../../domain/round/templates/messages.js';
import type { IssueContent } from '../../adapters/tracker/tracker.js';
import type { Issue } from '../../domain/tracker/issue.js';
import { channelsOf, requireTracker, type RoundContext } from './context.js';

/** Each is one write to GitHub at most, since their queue is paced by activity. They give warnings. */
export interface IssueWrites {
  createReviewIssue(
    uid: string,
    round: Brief,
  ): Promise<{ issue: { number: number; url: string }; warnings: string[] }>;
  editReviewIssue(issue: number, round: Brief, state?: Issue['state']): Promise<string[]>;
  assignReviewers(issue: number, logins: string[]): Promise<string[]>;
  postNotice(issue: number, round: Brief, notice: Notice): Promise<string[]>;
  postReply(issue: number, key: string, body: string): Promise<void>;
  linkReplacedIssue(issue: number, uid: string, successor: number): Promise<void>;
  closeReplacedIssue(issue: number): Promise<void>;
  linkWorkflowDocs(
    issue: number,
    uid: string,
    outcome: { paths: string[] } | { failure: string },
  ): Promise<void>;
}

export function issueWrites(context: RoundContext): IssueWrites {
  const tracker = (): ReturnType<typeof requireTracker> => requireTracker(context);
  const contentOf = (round: Brief): IssueContent => ({
    title: issueTitle(round),
    body: issueBody(round, tracker().fileUrl(round.document.path)),
    labels: issueLabels(round),
  });
  return {
    async createReviewIssue(uid, round) {
      const { issue, warnings } = await tracker().createIssue(
        uid,
        contentOf(round),
        round.opened_at,
      );
      return { issue: { number: issue.number, url: issue.url }, warnings };
    },

    async editReviewIssue(issue, round, state) {
      const update = { ...contentOf(round), replacePrefixes: REPLACED_LABELS, state };
      return (await tracker().updateIssue(issue, update)).warnings;
    },

    assignReviewers: async (issue, logins) => (await tracker().assign(issue, logins)).warnings,

    async postNotice(issue, round, notice) {
      if (isStale(notice)) return [];
      await tracker().comment(issue, notice.key, commentFor(round, notice));
      countReminder(context, 'issue', notice);
      return [];
    },

    async postReply(issue, key, body) {
      await tracker().comment(issue, key, body);
    },

    async linkReplacedIssue(issue, uid, successor) {
      await tracker().comment(issue, `${uid}-replaces`, replacedComment(successor));
    },

    async closeReplacedIssue(issue) {
      await tracker().updateIssue(issue, {
        state: 'not_planned',
        labels: ['review-status:superseded'],
        replacePrefixes: ['review-status:'],
      });
    },

    async linkWorkflowDocs(issue, uid, outcome) {
      const body =
        'failure' in outcome
          ? workflowDocsFailedComment(outcome.failure)
          : workflowDocsComment(
              outcome.paths.map((path) => ({ path, url: tracker().fileUrl(path) })),
            );
      await tracker().comment(issue, `${uid}-workflow-docs`, body);
    },
  };
}

/** Sends a notice through Slack or e-mail, and gives the warnings. */
export async function sendNotice(
  context: RoundContext,
  channel: Channel,
  round: Brief,
  notice: Notice,
): Promise<string[]> {
  const notifier = context.notifiers.find((candidate) => candidate.channel === channel);
  if (!notifier || isStale(notice)) return [];
  const { warnings } = await notifier.send({
    key: notice.key,
    to: notice.to,
    ...plainMessageFor(round, notice),
    link: linkTo(round, context.publicUrl),
  });
  countReminder(context, channel, notice);
  return warnings;
}

function linkTo(round: Brief, publicUrl?: string): { label: string; url: string } | undefined {
  if (round.issue) return { label: `Review issue #${round.issue.number}`, url: round.issue.url };
  if (publicUrl === undefined) return undefined;
  return { label: 'Open the round', url: `${publicUrl}/rounds/${round.permanent_id}` };
}

/** A reminder may have waited in a queue, or for a worker, until past its deadline. */
function isStale({ kind, deadline }: Notice): boolean {
  return kind === 'reminder' && Date.now() >= Date.parse(deadline);
}

/** Once, however many channels carry it. */
function countReminder(context: RoundContext, channel: Channel, { kind }: Notice): void {
  if (kind === 'reminder' && channel === channelsOf(context)[0]) context.metrics.reminders.inc();
}
