import { sha256 } from '../../domain/hash.js';
import type { Fault, SeenRequest } from './fault-proxy.js';

function breaksLimits({ body = {} }: SeenRequest) {
  return (
    body.title?.length > 256 ||
    body.body?.length > 65_536 ||
    body.assignees?.length > 10 ||
    body.labels?.some((label: string) => label.length > 50)
  );
}

/** What GitHub does and the emulator leaves out: unknown tokens, size limits and ETags. */
export function githubRules(tokens: string[]): Fault {
  return async (request, forward) => {
    const token = request.headers.authorization?.split(' ')[1] ?? '';
    const isFromApp = /^(ghs_|eyJ)/.test(token);
    if (!tokens.includes(token) && !isFromApp) {
      return { status: 401, body: { message: 'Bad credentials' } };
    }
    if (breaksLimits(request)) return { status: 422, body: { message: 'Validation Failed' } };
    const reply = await forward();
    if (request.method !== 'GET' || reply.status !== 200) return reply;
    const headers = { ...reply.headers, etag: `W/"${sha256(JSON.stringify(reply.body))}"` };
    const isUnchanged = request.headers['if-none-match'] === headers.etag;
    return isUnchanged ? { status: 304, headers } : { ...reply, headers };
  };
}
