import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { badRequest, unauthorized } from '../../../domain/errors.js';
import { describeIssues } from '../../../domain/schema-issues.js';
import type { Delivery, WebhookReader } from '../forge.js';
import { splitMarker } from '../marker.js';
import type { GithubEnvironment } from './credentials.js';
import { changeOf, commentOf, commentPayload, labelNames } from './payloads.js';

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
  })
  .transform(({ action, issue, label, comment }): Reading => {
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
    assertSigned(delivery, env.GITHUB_WEBHOOK_SECRET);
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

function assertSigned({ headers, body }: Delivery, secret: string | undefined): void {
  const refuse = (why: string): Error => unauthorized('bad_signature', why);
  if (!secret) throw refuse('Webhooks are off. Set GITHUB_WEBHOOK_SECRET to take them.');
  const expected = Buffer.from(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
  const given = Buffer.from(String(headers['x-hub-signature-256'] ?? ''));
  if (given.length === expected.length && timingSafeEqual(given, expected)) return;
  throw refuse(
    'X-Hub-Signature-256 does not match. Give the webhook the secret in GITHUB_WEBHOOK_SECRET.',
  );
}

/** A webhook sends JSON, or by default a form with the JSON in its `payload` field. */
function jsonOf(body: string): unknown {
  try {
    const form = body.startsWith('payload=') ? new URLSearchParams(body) : undefined;
    return JSON.parse(form?.get('payload') ?? body);
  } catch {
    throw badRequest('invalid_webhook', 'The delivery is not JSON.');
  }
}
