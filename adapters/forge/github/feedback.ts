import { z } from 'zod';
import { TransientError } from '../../../domain/errors.js';
import type { LineComment, PullReview } from '../../../domain/pull-request.js';
import { ownText } from '../marker.js';
import type { PullRequests } from '../pulls.js';
import { instant } from '../stamps.js';
import type { GithubClient } from './client.js';
import type { FindSeen } from './forced-pushes.js';
import { accountSchema, type IsPlenum, personOf, text } from './payloads.js';
import { readTimeline, type Timeline } from './timeline.js';

const SAYS: Record<string, PullReview['says']> = {
  APPROVED: 'approve',
  CHANGES_REQUESTED: 'request_changes',
};

const reviewPayload = z.object({
  id: z.number(),
  user: accountSchema,
  body: text,
  state: z.string(),
  /** Null, and so empty, once git has dropped the commit. */
  commit_id: text,
  submitted_at: instant.nullish(),
});

/** Each push moves a comment's `commit_id` and `line`. The original ones stay. */
const lineCommentPayload = z.object({
  id: z.number(),
  pull_request_review_id: z.number().nullish(),
  in_reply_to_id: z.number().nullish(),
  user: accountSchema,
  body: text,
  created_at: instant,
  path: z.string(),
  diff_hunk: text,
  original_commit_id: z.string(),
  original_line: z.number().nullish(),
  original_start_line: z.number().nullish(),
  side: z.string().nullish(),
  start_side: z.string().nullish(),
  subject_type: z.string().optional(),
});

type SubmittedReview = z.infer<typeof reviewPayload> & { submitted_at: string };
type LineCommentPayload = z.infer<typeof lineCommentPayload>;

/** Oldest first. A review gets its id when it is begun, so that is not the order of the ids. */
export async function listReviews(
  client: GithubClient,
  number: number,
): Promise<SubmittedReview[]> {
  const all = await client.listWhole(`${client.repoPath}/pulls/${number}/reviews`, reviewPayload);
  return all
    .filter((one): one is SubmittedReview => one.state !== 'PENDING' && Boolean(one.submitted_at))
    .sort((a, b) => a.submitted_at.localeCompare(b.submitted_at));
}

export async function readFeedback(
  client: GithubClient,
  number: number,
  findSeen: FindSeen,
): ReturnType<PullRequests['feedback']> {
  const isPlenum = await client.isPlenum();
  // Comments come first, so that the review of each is in the list unless it is still unsent.
  const path = `${client.repoPath}/pulls/${number}/comments`;
  const comments = await client.listWhole(path, lineCommentPayload);
  const reviews = await listReviews(client, number);
  const needsTimeline = reviews.some(({ state }) => state === 'DISMISSED' || state === 'APPROVED');
  const timeline = needsTimeline ? await readTimeline(client, number) : [];
  const sentAt = new Map(reviews.map(({ id, submitted_at }) => [id, submitted_at]));
  return {
    reviews: await Promise.all(
      reviews
        .map((payload) => reviewOf(payload, timeline, isPlenum))
        .map(async (review) => ({ ...review, commit: await findSeen(review, timeline) })),
    ),
    lineComments: comments
      .flatMap((comment) => {
        const review = comment.pull_request_review_id;
        const at = review ? sentAt.get(review) : comment.created_at;
        return at ? [lineCommentOf(comment, at, isPlenum)] : [];
      })
      .sort((a, b) => a.at.localeCompare(b.at) || a.id - b.id),
  };
}

function reviewOf(payload: SubmittedReview, timeline: Timeline, isPlenum: IsPlenum): PullReview {
  const { id, state } = payload;
  const review: PullReview = {
    id,
    author: personOf(payload.user),
    says: SAYS[state] ?? 'comment',
    commit: payload.commit_id,
    ...ownText(payload, isPlenum),
    at: payload.submitted_at,
  };
  if (state !== 'DISMISSED') return review;
  const entry = timeline.find(({ dismissed_review }) => dismissed_review?.review_id === id);
  // It may have been a block, so nothing is guessed.
  if (!entry?.dismissed_review) {
    throw new TransientError(`GitHub does not show yet who dismissed review ${id}.`);
  }
  const {
    state: before,
    dismissal_commit_id: push,
    dismissal_message: message,
  } = entry.dismissed_review;
  return {
    ...review,
    says: SAYS[before.toUpperCase()] ?? 'comment',
    dismissed: {
      at: entry.created_at,
      ...(!push && { by: personOf(entry.actor), reason: message ?? undefined }),
    },
  };
}

function lineCommentOf(payload: LineCommentPayload, at: string, isPlenum: IsPlenum): LineComment {
  const line = payload.subject_type === 'file' ? undefined : payload.original_line;
  return {
    id: payload.id,
    thread: payload.in_reply_to_id ?? payload.id,
    author: personOf(payload.user),
    ...ownText(payload, isPlenum),
    at,
    path: payload.path,
    commit: payload.original_commit_id,
    ...(line && payload.side !== 'LEFT' && { line }),
    ...(line && { passage: passageOf(payload, line) }),
  };
}

/** A comment's hunk ends on its line. */
function passageOf(payload: LineCommentPayload, line: number): string {
  const { diff_hunk, original_start_line, side, start_side } = payload;
  // The two sides number their lines differently.
  const first = ((start_side ?? side) === side && original_start_line) || line;
  const isOnSide = side === 'LEFT' ? /^[ -]/ : /^[ +]/;
  return diff_hunk
    .split(/\r?\n/)
    .filter((row) => isOnSide.test(row))
    .slice(first - line - 1)
    .map((row) => row.slice(1))
    .join('\n');
}
