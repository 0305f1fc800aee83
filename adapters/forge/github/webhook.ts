import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { describeIssues } from '../../../domain/schema-issues.js';
import { assertSigned, isEcho, jsonOf, senderSchema } from '../delivery.js';
import type { WebhookReader } from '../forge.js';
import { splitMarker } from '../marker.js';
import type { GithubEnvironment } from './credentials.js';
import { changeOf, commentOf, commentPayload, labelNames } from './payloads.js';

const SIGNING = {
  header: 'X-Hub-Signature-256',
  prefix: 'sha256=',
  variable: 'GITHUB_WEBHOOK_SECRET',
};
/** What Plenum's own writes cause. An edit of a pull request may be a change of its base. */
const IGNORED_ISSUE_ACTIONS = ['edited', 'assigned', 'unassigned'];
const IGNORED_PULL_ACTIONS = [
  'assigned',
  'unassigned',
  'review_requested',
  'review_request_removed',
];

type Reading = ReturnType<WebhookReader>;

const anyEvent = z.object({ action: z.string(), repository: z.object({ full_name: z.string() }) });
const numbered = z.object({ number: z.number(), labels: labelNames });

const issueEvent = anyEvent
  .extend({
    issue: numbered.extend({ pull_request: z.unknown().optional() }),
    label: z.object({ name: z.string() }).nullish(),
    comment: commentPayload.optional(),
    sender: senderSchema,
  })
  .transform(({ action, issue, label, comment, sender }): Reading => {
    if (issue.pull_request && isEcho(comment, sender)) return undefined;
    if (!comment && IGNORED_ISSUE_ACTIONS.includes(action)) return undefined;
    // A label that was just taken off still says which round the issue belonged to.
    const labels = [...new Set([...issue.labels, ...(label ? [label.name] : [])])];
    const change = changeOf({ ...issue, labels });
    // Whether a marked comment is Plenum's own shows only when the round reads it from GitHub.
    if (!comment || splitMarker(comment.body).key) return change;
    // The event of a comment's creation holds its first words, whatever its stamps say.
    const said = { ...commentOf(comment, () => false), altered: action !== 'created' };
    return { ...change, comment: said };
  });

const pullEvent = anyEvent
  .extend({ pull_request: numbered })
  .transform(({ action, pull_request }): Reading =>
    IGNORED_PULL_ACTIONS.includes(action) ? undefined : { ...pull_request, isPull: true },
  );

const queueEvent = anyEvent
  .extend({ merge_group: z.object({ head_sha: z.string() }) })
  .transform(({ action, merge_group }): Reading =>
    action === 'checks_requested' ? { queued: merge_group.head_sha } : undefined,
  );

const READERS = new Map<unknown, z.ZodType<Reading>>([
  ['issues', issueEvent],
  ['issue_comment', issueEvent],
  ['pull_request', pullEvent],
  ['pull_request_review', pullEvent],
  ['pull_request_review_comment', pullEvent],
  ['merge_group', queueEvent],
]);

export function githubWebhook(repo: string | undefined, env: GithubEnvironment): WebhookReader {
  return (delivery) => {
    assertSigned(delivery, SIGNING, env);
    const event = delivery.headers['x-github-event'];
    const reader = READERS.get(event);
    if (!reader) return undefined;
    const payload = jsonOf(delivery.body.toString());
    const { data, error } = reader.safeParse(payload);
    if (error) {
      throw badRequest('invalid_webhook', `This is no ${event} event: ${describeIssues(error)}.`);
    }
    const { full_name } = anyEvent.parse(payload).repository;
    return full_name.toLowerCase() === repo?.toLowerCase() ? data : undefined;
  };
}
