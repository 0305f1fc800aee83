import { z } from 'zod';
import { TransientError } from '../../../domain/errors.js';
import type { PullReview } from '../../../domain/pull-request.js';
import { Memory } from '../remembered.js';
import type { GithubClient } from './client.js';
import type { Timeline } from './timeline.js';

const REMEMBERED_PUSHES = 5000;
const QUERY =
  'query($id: ID!) { node(id: $id) { ... on HeadRefForcePushedEvent { beforeCommit { oid } afterCommit { oid } } } }';

/** Empty once git has dropped the commit. */
const commitId = z
  .object({ oid: z.string() })
  .nullable()
  .transform((commit) => commit?.oid ?? '');
const pushSchema = z.object({ beforeCommit: commitId, afterCommit: commitId });
const answerSchema = z.object({ data: z.object({ node: pushSchema.nullable() }).nullish() });

type Push = z.infer<typeof pushSchema>;

/** Gives the commit that a review's author looked at. */
export type FindSeen = (review: PullReview, timeline: Timeline) => Promise<string>;

/**
 * On a forced push, GitHub may rewrite an approval's commit to the new head, which its author has
 * never seen. Only GraphQL says which commit a push replaced.
 */
export function seenFinder(client: GithubClient): FindSeen {
  const known = new Memory<Push>(REMEMBERED_PUSHES);
  const pushOf = (id: string): Promise<Push> =>
    known.get(id, async () => {
      const { data } = await client.graphql(QUERY, { id }, answerSchema);
      if (data?.node) return data.node;
      throw new TransientError('GitHub did not say which commit a forced push replaced.');
    });

  return async ({ says, at, commit }, timeline) => {
    if (says !== 'approve') return commit;
    // Nobody has read a commit within the second of its push.
    const later = timeline.filter(
      ({ event, created_at = at }) => event === 'head_ref_force_pushed' && created_at >= at,
    );
    let seen = commit;
    for (const { node_id } of later.reverse()) {
      const { beforeCommit, afterCommit } = await pushOf(node_id);
      if (afterCommit === seen) seen = beforeCommit;
    }
    return seen;
  };
}
