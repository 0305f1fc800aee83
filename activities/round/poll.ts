import { posix } from 'node:path';
import { parseCommands } from '../../domain/round/commands.js';
import { labelledDocuments, linkedReviews } from '../../domain/round/labels.js';
import { lateDecisionComment } from '../../domain/round/templates/messages.js';
import type { IssueChange, PollCursor } from '../../domain/tracker/issue.js';
import { requireTracker, type RoundContext } from './context.js';
import { recordOfIssue } from './records.js';

/** A poll with no cursor, as after the Schedule was deleted, looks back this far. */
const FIRST_LOOK_BACK_MS = 24 * 60 * 60 * 1000;
const MAX_LATE_REPLIES = 20;

export type ChangedIssue = Pick<IssueChange, 'number' | 'labels'>;

export interface PollActivities {
  /** Nudges the rounds whose issues changed, and gives the issues that need more than that. */
  pollIssues(cursor?: PollCursor): Promise<{ cursor?: PollCursor; unrouted: ChangedIssue[] }>;
  /** Nudges the rounds whose documents changed, which no event may announce. */
  pollDocuments(): Promise<void>;
  /** Nudges the rounds that an issue is linked to, or gives the replies that its closed round owes. */
  routeIssue(issue: ChangedIssue): Promise<{ key: string; body: string }[]>;
}

export function pollActivities(context: RoundContext): PollActivities {
  const { tracker, rounds, store } = context;

  async function nudgeOwnRound({ number, labels }: ChangedIssue): Promise<boolean> {
    for (const document of labelledDocuments(labels)) {
      if (await rounds.nudge(document, { issue: number })) return true;
    }
    return false;
  }

  return {
    async pollIssues(cursor) {
      if (!tracker) return { unrouted: [] };
      const since = new Date(Date.now() - FIRST_LOOK_BACK_MS).toISOString();
      const polled = await tracker.poll(cursor ?? { since });
      const unrouted: ChangedIssue[] = [];
      for (const { number, labels } of polled.changes) {
        const issue = { number, labels };
        const hasNoRound = labelledDocuments(labels).length > 0 && !(await nudgeOwnRound(issue));
        if (hasNoRound || linkedReviews(labels).length > 0) unrouted.push(issue);
      }
      return { cursor: polled.cursor, unrouted };
    },

    async pollDocuments() {
      const watching = (await rounds.list()).flatMap(({ row, revision }) =>
        row && revision !== undefined ? [{ document: row.document, revision }] : [],
      );
      const revisions = new Map<string, string>();
      for (const under of new Set(watching.map(({ document }) => posix.dirname(document.path)))) {
        for (const file of await store.list({ under })) revisions.set(file.path, file.revision);
      }
      for (const { document, revision } of watching) {
        const current = revisions.get(document.path) ?? null;
        if (current !== revision) await rounds.nudge(document, { document: true });
      }
    },

    async routeIssue(issue) {
      for (const number of linkedReviews(issue.labels)) {
        const review = await requireTracker(context).issue(number);
        if (review) await nudgeOwnRound(review);
      }
      return (await nudgeOwnRound(issue)) ? [] : lateReplies(context, issue);
    },
  };
}

async function lateReplies(
  context: RoundContext,
  { number, labels }: ChangedIssue,
): Promise<{ key: string; body: string }[]> {
  for (const document of labelledDocuments(labels)) {
    const { record } = (await recordOfIssue(context, document, number)) ?? {};
    if (!record) continue;
    const comments = await requireTracker(context).comments(number);
    const posted = new Set(comments.map(({ ownKey }) => ownKey));
    return comments
      .filter(({ id, ownKey, bot }) => id > (record.last_comment ?? 0) && !ownKey && !bot)
      .filter(({ body }) => parseCommands(body).length > 0)
      .slice(0, MAX_LATE_REPLIES)
      .map(({ id, author }) => ({
        key: `${record.uid}-reply-${id}`,
        body: lateDecisionComment(author, record.outcome),
      }))
      .filter(({ key }) => !posted.has(key));
  }
  return [];
}
