import pLimit from 'p-limit';
import { z } from 'zod';
import type { LineComment, PullReview } from '../../../domain/pull-request.js';
import { ownText } from '../marker.js';
import { Memory } from '../remembered.js';
import { instant } from '../stamps.js';
import { encodePath, type GiteaClient } from './client.js';
import { InternalError, refusedWith } from './failures.js';
import { authorSchema, type IsPlenum, listOf, personOf, type TimelineEvent } from './payloads.js';
import { lastOf, timelineOf } from './timeline.js';

const CONCURRENT_REQUESTS = 4;
const REMEMBERED_CHARACTERS = 4_000_000;
/** What Gitea writes, in the pusher's name, when a branch's rule dismisses stale approvals. */
const DISMISSED_AS_STALE = /^New commits pushed, approval review dismissed automatically/;
const SAYS: Record<string, PullReview['says'] | undefined> = {
  APPROVED: 'approve',
  REQUEST_CHANGES: 'request_changes',
  COMMENT: 'comment',
};

/** Gitea lists requests for a review, and unsent ones, among the reviews. */
const reviewPayload = z.object({
  id: z.number(),
  user: authorSchema,
  state: z.string(),
  body: z.string(),
  commit_id: z.string(),
  dismissed: z.boolean(),
  comments_count: z.number(),
  submitted_at: instant,
});

const lineCommentPayload = z.object({
  id: z.number(),
  user: authorSchema,
  body: z.string(),
  created_at: instant,
  path: z.string(),
  commit_id: z.string(),
  diff_hunk: z.string(),
  /** The line in the new file, or else 0 and the line in the old one. */
  position: z.number(),
  original_position: z.number(),
});

export type ReviewPayload = z.infer<typeof reviewPayload>;
type LineCommentPayload = z.infer<typeof lineCommentPayload>;

export async function listReviews(client: GiteaClient, number: number): Promise<ReviewPayload[]> {
  const reviews = await client.unpaged(`pulls/${number}/reviews`, reviewPayload);
  return reviews.sort((a, b) => a.id - b.id);
}

export function isSubmitted({ state }: ReviewPayload): boolean {
  return state in SAYS;
}

/** Reads what people have said about a pull request's changes. */
export class FeedbackReader {
  private readonly files = new Memory<string>(REMEMBERED_CHARACTERS, ({ length }) => length);

  constructor(private readonly client: GiteaClient) {}

  async read(number: number): Promise<{ reviews: PullReview[]; lineComments: LineComment[] }> {
    const isPlenum = await this.client.isPlenum();
    const submitted = (await listReviews(this.client, number)).filter(isSubmitted);
    // Read second, so that it holds every dismissal that the reviews show.
    const events = submitted.length > 0 ? await timelineOf(this.client, number) : [];
    const eventsOf = (id: number): TimelineEvent[] => events.filter((one) => one.review_id === id);
    // A review has its id and its time from when it was begun, which may be long before it was sent.
    const reviews = submitted
      .map((review) => ({ review, place: lastOf(eventsOf(review.id), 'review')?.id ?? 0 }))
      .sort((a, b) => a.place - b.place)
      .map(({ review }) => reviewOf(review, eventsOf(review.id), isPlenum))
      .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    return { reviews, lineComments: await this.lineComments(number, submitted, isPlenum) };
  }

  private async lineComments(
    number: number,
    reviews: ReviewPayload[],
    isPlenum: IsPlenum,
  ): Promise<LineComment[]> {
    const withComments = reviews.filter(({ comments_count }) => comments_count > 0);
    const lists = await pLimit(CONCURRENT_REQUESTS).map(withComments, async (review) => {
      const path = `pulls/${number}/reviews/${review.id}/comments`;
      const comments = (await this.client.find(path, listOf(lineCommentPayload))) ?? [];
      // A comment's own commit is the one that last changed its line.
      return comments.map((one) => ({ ...one, commit_id: review.commit_id || one.commit_id }));
    });
    const threads = new Map<string, number>();
    const comments: LineComment[] = [];
    for (const comment of lists.flat().sort((a, b) => a.id - b.id)) {
      const { id, path, position, original_position } = comment;
      // Gitea knows no replies. It shows the comments on one line as a conversation.
      const place = `${position} ${original_position} ${path}`;
      if (!threads.has(place)) threads.set(place, id);
      comments.push({
        id,
        thread: threads.get(place) ?? id,
        author: personOf(comment.user),
        ...ownText(comment, isPlenum),
        at: comment.created_at,
        path,
        commit: comment.commit_id,
        line: position || undefined,
        passage: (await this.passageOf(comment)) || undefined,
      });
    }
    return comments;
  }

  /** A hunk ends on the comment's line. A line outside the diff has none. */
  private async passageOf(comment: LineCommentPayload): Promise<string | undefined> {
    const { diff_hunk, path, commit_id: ref, position } = comment;
    const last = diff_hunk.split(/\r?\n/).findLast((line) => /^[ +-]/.test(line));
    if (last !== undefined || !position) return last?.slice(1);
    if (path.split('/').some((name) => /^\.*$/.test(name))) return undefined;
    const text = await this.files.get(`${ref} ${path}`, async () => {
      const schema = z.object({ content: z.string() }).catch({ content: '' });
      // Gitea takes any text as a comment's path and commit, and may then fail to look for them.
      const file = await this.client
        .find(`contents/${encodePath(path)}`, schema, { ref })
        .catch((error: unknown) => {
          if (!(error instanceof InternalError) && !refusedWith(error, 400, 422)) throw error;
        });
      return Buffer.from(file?.content ?? '', 'base64').toString();
    });
    return text.split(/\r?\n/)[position - 1];
  }
}

function reviewOf(review: ReviewPayload, events: TimelineEvent[], isPlenum: IsPlenum): PullReview {
  const says = SAYS[review.state] ?? 'comment';
  // A review that its author's next one has replaced is dismissed without any event.
  const dismissal = lastOf(events, 'dismiss_review');
  const isStale = says === 'approve' && DISMISSED_AS_STALE.test(dismissal?.body ?? '');
  const dismissed = {
    ...(dismissal && { at: dismissal.created_at }),
    ...(dismissal && !isStale && { by: personOf(dismissal.user), reason: dismissal.body }),
  };
  return {
    id: review.id,
    author: personOf(review.user),
    says,
    commit: review.commit_id,
    ...ownText(review, isPlenum),
    at: lastOf(events, 'review')?.created_at ?? review.submitted_at,
    ...(review.dismissed && { dismissed }),
  };
}
