import { PlenumError, TransientError, upstreamRefused } from '../../../domain/errors.js';

const SAID_LENGTH = 300;

/** Gitea itself answered 500, which it also does when it loses a race for a branch. */
export class InternalError extends TransientError {}

/** Sorts a failed request into passing and final. `request` reads like `GET /repos/acme/docs`. */
export function failureOf(request: string, response: Response, message: string): Error {
  const { status, statusText, headers } = response;
  const said = (message || statusText).slice(0, SAID_LENGTH);
  const answer = `Gitea answered ${request} with ${status} (${said}).`;
  // Gitea has no rate limit, but a proxy before it may.
  const waitMs = Number(headers.get('retry-after')) * 1000 || undefined;
  if (status === 500) return new InternalError(answer, waitMs);
  if (status > 500 || status === 408 || status === 429 || waitMs) {
    return new TransientError(answer, waitMs);
  }
  const [code, advice] = adviceFor(status);
  return upstreamRefused(code, `${answer} ${advice}`.trim(), {
    gitea_status: status,
    gitea_message: said,
  });
}

/** Whether Gitea refused a request for good, with one of these statuses. */
export function refusedWith(error: unknown, ...statuses: number[]): error is PlenumError {
  return error instanceof PlenumError && statuses.includes(Number(error.problem.gitea_status));
}

export function saidIn(refusal: PlenumError): string {
  return String(refusal.problem.gitea_message);
}

/** For `catch`: makes a refusal with one of these statuses mean "there is none". */
export function noneIf(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!refusedWith(error, ...statuses)) throw error;
  };
}

function adviceFor(status: number): [code: string, advice: string] {
  if (status === 401) return ['gitea_unauthorized', 'Check GITEA_TOKEN.'];
  if (status === 403) {
    return [
      'gitea_forbidden',
      'The account needs write access, and its token the scopes write:issue, write:repository, read:organization and read:user.',
    ];
  }
  if (status === 404) {
    return ['gitea_not_found', 'Check gitea.repo and base_url, and that the token can see it.'];
  }
  if (status < 400) return ['gitea_not_found', 'It has moved: check gitea.repo and base_url.'];
  return ['gitea_refused', ''];
}
