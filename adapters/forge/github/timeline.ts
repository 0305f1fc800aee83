import { z } from 'zod';
import { instant } from '../stamps.js';
import type { GithubClient } from './client.js';
import { accountSchema, text } from './payloads.js';

/** Each kind of entry has fields of its own. These are all that Plenum reads of any. */
const entrySchema = z.object({
  id: z.number().nullish(),
  node_id: text,
  event: z.string().optional(),
  actor: accountSchema,
  created_at: instant.nullish().transform((at) => at ?? undefined),
  commit_id: z.string().nullish(),
  dismissed_review: z
    .object({
      review_id: z.coerce.number(),
      state: z.string(),
      dismissal_message: z.string().nullish(),
      /** The push for which GitHub dismissed it as stale. */
      dismissal_commit_id: z.string().nullish(),
    })
    .optional(),
});

export type Timeline = z.infer<typeof entrySchema>[];

/** Oldest first. */
export function readTimeline(client: GithubClient, number: number): Promise<Timeline> {
  return client.listWhole(`${client.repoPath}/issues/${number}/timeline`, entrySchema);
}

export function lastOf(timeline: Timeline, ...events: string[]): Timeline[number] | undefined {
  return timeline.findLast(({ event = '' }) => events.includes(event));
}
