import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { TransientError } from '../../../domain/errors.js';
import { sha256 } from '../../../domain/hash.js';
import { type GithubClient, PAGE_SIZE } from './client.js';
import { noneIf } from './failures.js';
import type { CommentPayload } from './payloads.js';

const REMEMBERED_COMMENTS = 20_000;
/** GitHub may stamp a new comment's two times in different seconds. */
const SAME_MOMENT_MS = 1000;
/** How a server answers that has no GraphQL, or none for these credentials. */
const NO_GRAPHQL = [301, 302, 400, 403, 404, 405, 410, 422];
const FINAL_ERRORS = ['FORBIDDEN', 'INSUFFICIENT_SCOPES', 'undefinedField'];
const QUERY = 'query($ids: [ID!]!) { nodes(ids: $ids) { ... on IssueComment { lastEditedAt } } }';

const answerSchema = z.object({
  data: z
    .object({ nodes: z.array(z.object({ lastEditedAt: z.string().nullable() }).nullable()) })
    .nullish(),
  errors: z
    .array(
      z.object({
        type: z.string().optional(),
        extensions: z.object({ code: z.string().optional() }).optional(),
      }),
    )
    .default([]),
});

/** Gives the ids of the comments whose words were edited. */
export type FindEdited = (comments: CommentPayload[]) => Promise<Set<number>>;

/**
 * Hiding a comment also moves its `updated_at`, and only GraphQL tells that from an edit. Every
 * reading lists all comments, so each version of one is asked about once.
 */
export function editFinder(client: GithubClient): FindEdited {
  const known = new LRUCache<string, boolean>({ max: REMEMBERED_COMMENTS });

  async function learn(batch: CommentPayload[]): Promise<void> {
    const ids = batch.map(({ node_id }) => node_id);
    const answer = await client.graphql(QUERY, { ids }, answerSchema).catch(noneIf(...NO_GRAPHQL));
    const isRefused =
      answer?.errors.some(({ type, extensions }) =>
        FINAL_ERRORS.includes(type ?? extensions?.code ?? ''),
      ) ?? true;
    for (const [index, comment] of batch.entries()) {
      const node = answer?.data?.nodes[index];
      if (!node && !isRefused) {
        throw new TransientError(`GitHub did not say whether comment ${comment.id} was edited.`);
      }
      known.set(versionOf(comment), node ? node.lastEditedAt !== null : looksEdited(comment));
    }
  }

  return async (comments) => {
    const moved = comments.filter(({ created_at, updated_at }) => updated_at > created_at);
    const unknown = moved.filter((comment) => !known.has(versionOf(comment)));
    for (let start = 0; start < unknown.length; start += PAGE_SIZE) {
      const batch = unknown.slice(start, start + PAGE_SIZE);
      await learn(batch).catch((error: unknown) => {
        // A guess that a comment was edited would lapse its approval for good, so the reading waits.
        if (!(error instanceof TransientError) || batch.some(looksEdited)) throw error;
      });
    }
    const edited = moved.filter((comment) => known.get(versionOf(comment)) ?? looksEdited(comment));
    return new Set(edited.map(({ id }) => id));
  };
}

function versionOf({ id, updated_at, body }: CommentPayload): string {
  return sha256(`${id} ${updated_at} ${body}`);
}

function looksEdited({ created_at, updated_at }: CommentPayload): boolean {
  return Date.parse(updated_at) - Date.parse(created_at) > SAME_MOMENT_MS;
}
