import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { describeIssues } from '../../../domain/schema-issues.js';
import { assertSigned, isEcho, jsonOf, senderSchema } from '../delivery.js';
import type { WebhookReader } from '../forge.js';
import { splitMarker } from '../marker.js';
import type { GiteaEnvironment } from './client.js';
import { commentOf, commentPayload, labelPayload, listOf, namesOf } from './payloads.js';

const SIGNING = { header: 'X-Gitea-Signature', prefix: '', variable: 'GITEA_WEBHOOK_SECRET' };
/** A push to a pull request is a `pull_request`. The last three are the kinds of review. */
const EVENTS = /^(issues|issue_comment|pull_request(_approved|_rejected|_comment)?)$/;
/** What Plenum's own writes cause, and no round acts on. */
const IGNORED_ACTIONS = ['assigned', 'unassigned', 'review_requested', 'review_request_removed'];

const subject = z.object({
  number: z.number(),
  labels: listOf(labelPayload),
  pull_request: z.unknown().optional(),
});
const eventPayload = z.object({
  action: z.string(),
  repository: z.object({ full_name: z.string() }),
  issue: subject.nullish(),
  pull_request: subject.nullish(),
  comment: commentPayload.nullish(),
  sender: senderSchema,
});

export function giteaWebhook(repo: string | undefined, env: GiteaEnvironment): WebhookReader {
  return (delivery) => {
    assertSigned(delivery, SIGNING, env);
    if (!EVENTS.test(String(delivery.headers['x-gitea-event']))) return undefined;
    const { data, error } = eventPayload.safeParse(jsonOf(delivery.body.toString()));
    const about = data?.issue ?? data?.pull_request;
    if (!data || !about) {
      const why = error ? describeIssues(error) : 'it names neither';
      throw badRequest(
        'invalid_webhook',
        `This is no event of an issue or a pull request: ${why}.`,
      );
    }
    const { action, repository, comment } = data;
    const isOurs = repository.full_name.toLowerCase() === repo?.toLowerCase();
    if (!isOurs || IGNORED_ACTIONS.includes(action)) return undefined;
    const change = { number: about.number, labels: namesOf(about.labels) };
    // Gitea sends a reply on a line as if it were a plain comment, so neither is carried.
    if (data.pull_request || about.pull_request)
      return isEcho(comment, data.sender) ? undefined : { ...change, isPull: true };
    if (!comment) return action === 'edited' ? undefined : change;
    // Whether a marked comment is Plenum's own shows only when the round reads it from Gitea.
    if (splitMarker(comment.body).key) return change;
    const said = { ...commentOf(comment, () => false), altered: action !== 'created' };
    return { ...change, comment: said };
  };
}
