import { createHmac, timingSafeEqual } from 'node:crypto';
import { badRequest, unauthorized } from '../../../domain/errors.js';
import { describeIssues } from '../../../domain/schema-issues.js';
import type { Delivery, WebhookReader } from '../forge.js';
import { splitMarker } from '../marker.js';
import type { GithubEnvironment } from './credentials.js';
import { commentOf, eventPayload } from './payloads.js';

/** What Plenum's own edits of an issue cause. */
const IGNORED_ISSUE_ACTIONS = ['edited', 'assigned', 'unassigned'];

export function githubWebhook(repo: string | undefined, env: GithubEnvironment): WebhookReader {
  return (delivery) => {
    assertSigned(delivery, env.GITHUB_WEBHOOK_SECRET);
    const event = delivery.headers['x-github-event'];
    if (event !== 'issues' && event !== 'issue_comment') return undefined;
    const { data, error } = eventPayload.safeParse(jsonOf(delivery.body.toString()));
    if (!data) {
      throw badRequest('invalid_webhook', `This is no issue event: ${describeIssues(error)}.`);
    }
    const { action, repository, issue, label, comment } = data;
    const isOurs =
      repository.full_name.toLowerCase() === repo?.toLowerCase() && !issue.pull_request;
    if (!isOurs || (!comment && IGNORED_ISSUE_ACTIONS.includes(action))) return undefined;
    // A label that was just taken off still says which round the issue belonged to.
    const labels = [...new Set([...issue.labels, ...(label ? [label.name] : [])])];
    // Whether a marked comment is Plenum's own shows only when the round reads it from GitHub.
    if (!comment || splitMarker(comment.body).key) return { number: issue.number, labels };
    // The event of a comment's creation holds its first words, whatever its stamps say.
    const said = { ...commentOf(comment, () => false), altered: action !== 'created' };
    return { number: issue.number, labels, comment: said };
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
