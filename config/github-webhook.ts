import { createHmac, timingSafeEqual } from 'node:crypto';
import { badRequest, unauthorized } from '../domain/errors.js';
import { describeIssues } from '../domain/schema-issues.js';
import { eventOf, eventPayload } from '../domain/tracker/github-payloads.js';
import type { IssueEvent } from '../domain/tracker/issue.js';

export interface WebhookDelivery {
  /** GITHUB_WEBHOOK_SECRET. */
  secret: string | undefined;
  /** The X-Hub-Signature-256 header. */
  signature: string | undefined;
  /** The X-GitHub-Event header. */
  event: string | undefined;
  /** As it arrived: the signature is over these bytes. */
  body: Buffer | string;
  /** The configured repository. */
  repo: string | undefined;
}

/** Undefined for a genuine delivery that concerns no issue of the repository. */
export async function readWebhook(delivery: WebhookDelivery): Promise<IssueEvent | undefined> {
  assertSigned(delivery);
  if (delivery.event !== 'issues' && delivery.event !== 'issue_comment') return undefined;
  const parsed = eventPayload.safeParse(jsonOf(delivery.body.toString()));
  if (!parsed.success) {
    throw badRequest('invalid_webhook', `This is no issue event: ${describeIssues(parsed.error)}.`);
  }
  const event = eventOf(parsed.data);
  const isOurs = event.repo.toLowerCase() === delivery.repo?.toLowerCase();
  return isOurs && !parsed.data.issue.pull_request ? event : undefined;
}

function assertSigned({ secret, signature = '', body }: WebhookDelivery): void {
  if (!secret) {
    throw unauthorized(
      'bad_signature',
      'Webhooks are off. Set GITHUB_WEBHOOK_SECRET to take them.',
    );
  }
  const expected = Buffer.from(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
  const given = Buffer.from(signature);
  if (given.length === expected.length && timingSafeEqual(given, expected)) return;
  throw unauthorized(
    'bad_signature',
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
