import { createHmac, timingSafeEqual } from 'node:crypto';
import { badRequest, unauthorized } from '../../domain/errors.js';
import type { Delivery } from './forge.js';

/** How a forge signs: the header, what stands before the digest, and the variable with the secret. */
export interface Signing {
  header: string;
  prefix: string;
  variable: string;
}

export function assertSigned(
  { headers, body }: Delivery,
  { header, prefix, variable }: Signing,
  env: Record<string, string | undefined>,
): void {
  const refuse = (why: string): Error => unauthorized('bad_signature', why);
  const secret = env[variable];
  if (!secret) throw refuse(`Webhooks are off. Set ${variable} to take them.`);
  const expected = Buffer.from(prefix + createHmac('sha256', secret).update(body).digest('hex'));
  const given = Buffer.from(String(headers[header.toLowerCase()] ?? ''));
  if (given.length === expected.length && timingSafeEqual(given, expected)) return;
  throw refuse(`${header} does not match. Give the webhook the secret in ${variable}.`);
}

/** A webhook sends JSON, or a form with the JSON in its `payload` field. */
export function jsonOf(body: string): unknown {
  try {
    const form = body.startsWith('payload=') ? new URLSearchParams(body) : undefined;
    return JSON.parse(form?.get('payload') ?? body);
  } catch {
    throw badRequest('invalid_webhook', 'The delivery is not JSON.');
  }
}
