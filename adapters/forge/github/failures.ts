import { RequestError } from '@octokit/request-error';
import { messageOf, PlenumError, TransientError, upstreamRefused } from '../../../domain/errors.js';

const DEFAULT_LIMIT_WAIT_MS = 60_000;
const SHORTEST_WAIT_MS = 1000;

/** Sorts a failed request into passing and final. `request` reads like `GET /repos/acme/docs`. */
export function classifyFailure(error: unknown, request: string): PlenumError | TransientError {
  if (error instanceof PlenumError || error instanceof TransientError) return error;
  if (!(error instanceof RequestError) || !error.response) {
    return new TransientError(`GitHub did not answer ${request}: ${messageOf(error)}`);
  }
  const { status } = error;
  const said = error.message.replace(/ - https?:\S+$/, '').slice(0, 300);
  const answer = `GitHub answered ${request} with ${status} (${said}).`;
  if (isRateLimit(error)) return new TransientError(answer, limitWaitMs(error));
  if (status >= 500 || status === 408) return new TransientError(answer);
  const needed = status === 403 && error.response.headers['x-accepted-github-permissions'];
  return refusal(status, needed ? `${answer} It needs ${needed}.` : answer, said);
}

export function refusal(status: number, answer: string, said = ''): PlenumError {
  const [code, advice] = adviceFor(status);
  return upstreamRefused(code, `${answer} ${advice}`.trim(), {
    github_status: status,
    github_message: said,
  });
}

/** Whether GitHub refused a request for good, with one of these statuses. */
export function refusedWith(error: unknown, ...statuses: number[]): error is PlenumError {
  return error instanceof PlenumError && statuses.includes(Number(error.problem.github_status));
}

/** For `catch`: makes a refusal with one of these statuses mean "there is none". */
export function noneIf(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!refusedWith(error, ...statuses)) throw error;
  };
}

function adviceFor(status: number): [code: string, advice: string] {
  if (status === 401) {
    return ['github_unauthorized', 'Check GITHUB_TOKEN, or GITHUB_APP_ID and its private key.'];
  }
  if (status === 403) {
    return ['github_forbidden', 'Check the permissions of the token or App with `plenum doctor`.'];
  }
  if (status === 404) {
    return ['github_not_found', 'Check github.repo, and that the token or App can see it.'];
  }
  if (status < 400)
    return [
      'github_not_found',
      'The repository was renamed or moved. Correct github.repo, or else base_url.',
    ];
  return ['github_refused', ''];
}

function isRateLimit({ status, message, response }: RequestError): boolean {
  if (status !== 403) return status === 429;
  const headers = response?.headers ?? {};
  const isSpent = headers['x-ratelimit-remaining'] === '0';
  return isSpent || 'retry-after' in headers || /rate limit|abuse detection/i.test(message);
}

function limitWaitMs({ response }: RequestError): number {
  const headers = response?.headers ?? {};
  const retryAfterMs = Number(headers['retry-after']) * 1000;
  if (Number.isFinite(retryAfterMs)) return Math.max(retryAfterMs, SHORTEST_WAIT_MS);
  // Every answer names a reset time, but it applies only once the budget is spent.
  const resetMs = Number(headers['x-ratelimit-reset']) * 1000;
  if (headers['x-ratelimit-remaining'] !== '0' || !resetMs) return DEFAULT_LIMIT_WAIT_MS;
  return Math.max(resetMs - (Date.parse(headers.date ?? '') || Date.now()), SHORTEST_WAIT_MS);
}
