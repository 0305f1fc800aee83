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

/** The `updated_at` that each person's comment had when it was made, by its id. */
export type Births = Map<number, string>;

/** The emulator stamps a new comment twice. Plenum would ask GraphQL about each. */
function stampOnce(comments, births: Births) {
  for (const comment of comments) {
    if (comment.updated_at === births.get(comment.id)) comment.updated_at = comment.created_at;
  }
}

/** What GitHub does and the emulator leaves out: unknown tokens, size limits and ETags. */
export function githubRules(tokens: string[], births: Births): Fault {
  return async (request, forward) => {
    const token = request.headers.authorization?.split(' ')[1] ?? '';
    const isFromApp = /^(ghs_|eyJ)/.test(token);
    if (!tokens.includes(token) && !isFromApp) {
      return { status: 401, body: { message: 'Bad credentials' } };
    }
    if (breaksLimits(request)) return { status: 422, body: { message: 'Validation Failed' } };
    const reply = await forward();
    if (request.method !== 'GET' || reply.status !== 200) return reply;
    if (request.path.endsWith('/comments')) stampOnce(reply.body, births);
    const headers = { ...reply.headers, etag: `W/"${sha256(JSON.stringify(reply.body))}"` };
    const isUnchanged = request.headers['if-none-match'] === headers.etag;
    return isUnchanged ? { status: 304, headers } : { ...reply, headers };
  };
}
