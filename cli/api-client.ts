import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { ApiClient } from '../client/client.js';
import { hasCode, messageOf, PlenumError, unavailable } from '../domain/errors.js';

const ATTEMPTS = 3;
const RETRY_MS = 500;

/** Running the command again would take a new key, and so could say the same thing twice. */
function withAdviceToRepeat(error: unknown, key: string): unknown {
  const { problem } =
    error instanceof PlenumError
      ? error
      : unavailable('service_unreachable', `The answer broke off (${messageOf(error)}).`);
  if (problem.status < 500 || problem.sent === false) return error;
  const advice = `The request may have arrived. To repeat it safely, add --idempotency-key=${key}`;
  return new PlenumError({
    ...problem,
    detail: `${problem.detail}\n${advice}`,
    idempotency_key: key,
  });
}

async function fetchWithRetries(url: string, path: string, init: RequestInit): Promise<Response> {
  for (let attempt = 1; ; attempt++) {
    const outcome = await fetch(url + path, init).catch((error: Error) => error);
    if (outcome instanceof Response) return outcome;
    // Only a connection that broke may have lost a reply. One that never opened is final.
    const neverOpened = attempt === 1 && hasCode(outcome.cause, 'ECONNREFUSED', 'ENOTFOUND');
    if (neverOpened || attempt === ATTEMPTS) {
      throw unavailable(
        'service_unreachable',
        `Cannot reach Plenum at ${url} (${messageOf(outcome.cause ?? outcome)}). Start it with \`plenum serve\`, or give --url or PLENUM_URL.`,
        { sent: !neverOpened },
      );
    }
    await sleep(RETRY_MS * attempt);
  }
}

export function apiAt(address: string, token?: string, key?: string): ApiClient {
  const url = address.replace(/\/+$/, '');
  return new ApiClient({
    token: () => token,
    fetch: (path, init) => fetchWithRetries(url, path, init),
    describeStatus: (status) => `${url} answered ${status}. Check that it is Plenum's address.`,
    withKey: (send) =>
      send(key ?? randomUUID()).catch((error: unknown) => {
        throw key ? withAdviceToRepeat(error, key) : error;
      }),
  });
}

/** For a command that has `withClientOptions` or `withRequestOptions`. */
export function apiOf(command: Command): ApiClient {
  const options = command.optsWithGlobals<{ url: string; idempotencyKey?: string }>();
  return apiAt(options.url, process.env.PLENUM_TOKEN?.trim(), options.idempotencyKey);
}
