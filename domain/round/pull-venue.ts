import type { IssueComment } from '../forge.js';
import { LIMITS } from '../limits.js';
import { samePerson } from '../people.js';
import type { LineComment, PullRequest, PullReview } from '../pull-request.js';
import { fitBytes } from '../words.js';
import { type ActOf, type Command, type Feedback, isRemark } from './acts.js';
import { readBody, type Said } from './commands.js';
import type { RoundComment, VenueEvent } from './events.js';
import {
  readComments,
  type Reading,
  type ReadingRequest,
  roomOfOneReading,
} from './issue-venue.js';
import { compareOrder, type Order, secondOf } from './order.js';
import type { PullRequestSeen } from './pull-state.js';
import { withSuggestion } from './reading/feedback.js';
import { isBlock } from './vocabulary.js';

const QUOTE_BYTES = 1000;
const NO_REASON = 'Requested changes on the pull request.';
const OWN_COMMENT =
  'Only /feedback, /reply and a block count in a review or on a line. Give any other command in a comment of its own.';

export interface PullThread {
  /** Undefined once it is deleted. */
  pull: PullRequest | undefined;
  comments: IssueComment[];
  reviews: PullReview[];
  lineComments: LineComment[];
}

/** A review that decides comes with its commit, whose content the caller has to look up. */
export type PullEvent = VenueEvent & { commit?: string };

/** Names the comment that shows an agent's item, so that a reply to it finds the item. */
export function findingKey(uid: string, item: string): string {
  return `${uid}-${item}`;
}

/** Turns all that a pull request holds into the events that its round has not had yet. */
export function readPull(
  thread: PullThread,
  request: ReadingRequest,
  seen: PullRequestSeen,
): Reading & { events: PullEvent[] } {
  const { pull } = thread;
  const isOfThisRound = (at: string): boolean =>
    at > (seen.lastClosedAt ?? '') && at <= (pull?.ended?.at ?? at);
  const isReview = (id: string): boolean => id.startsWith('review-');
  const plain = readComments(
    pull?.number,
    { comments: thread.comments.filter(({ createdAt }) => isOfThisRound(createdAt)), linked: [] },
    {
      ...request,
      watched: request.watched.filter((id) => !isReview(id)),
      carried: request.carried.filter(({ at }) => isOfThisRound(at)),
    },
  );
  if (!pull)
    return {
      ...plain,
      events: [...plain.events, { kind: 'abandoned', why: 'its pull request was deleted' }],
    };

  const reported = new Set(request.cursor?.reviewed);
  const isBeforeEnd = (at = ''): boolean => at <= (pull.ended?.at ?? at);
  const given = thread.reviews.filter(({ at, ownKey }) => !ownKey && isBeforeEnd(at));
  const reviews = given.filter((review) => isOfThisRound(review.at) || isLastBlock(review, given));
  const ownKeys = new Map(thread.lineComments.map(({ id, ownKey }) => [id, ownKey]));
  const unread = [
    ...reviews.map((review) => ({ id: `review-${review.id}`, read: () => readReview(review) })),
    ...thread.lineComments
      .filter(({ at, ownKey }) => !ownKey && isOfThisRound(at))
      .map((one) => ({
        id: `line-${one.id}`,
        read: () => readLineComment(one, ownKeys.get(one.thread), seen.uid),
      })),
    ...reviews
      .filter(({ dismissed }) => dismissed && isBeforeEnd(dismissed.at))
      .map(({ id, dismissed }) => ({
        id: `dismissed-${id}-${dismissed?.by?.login ?? ''}`,
        read: (): PullEvent => ({
          kind: 'dismissed',
          comment: `review-${id}`,
          by: dismissed?.by,
          reason: fitBytes(dismissed?.reason?.trim() ?? '', QUOTE_BYTES),
        }),
      })),
  ].filter(({ id }) => !reported.has(id));
  // A review may depend on a command before it, such as one that names a delegate.
  const taken = plain.isWhole ? roomOfOneReading()(unread, ({ read }) => read()) : [];
  const isWhole = plain.isWhole && taken.length === unread.length;

  const listed = new Set(thread.reviews.map(({ id }) => `review-${id}`));
  const deleted = request.watched.filter((id) => isReview(id) && !listed.has(id));
  const hasMoved =
    !request.cursor ||
    (['head', 'base', 'state'] as const).some((part) => pull[part] !== seen[part]);
  const events: PullEvent[] = [
    ...(hasMoved ? [{ kind: 'document_touched' } as const] : []),
    ...[...plain.events, ...taken].sort((a, b) => compareOrder(orderOf(a), orderOf(b))),
    ...deleted.map((comment) => ({ kind: 'comment_deleted', comment }) as const),
    ...(isWhole && pull.ended
      ? [{ kind: 'pull_ended', isMerged: pull.state === 'merged', ...pull.ended } as const]
      : []),
  ];
  const reviewed = [...reported, ...unread.slice(0, taken.length).map(({ id }) => id)];
  return { events, cursor: { ...plain.cursor, reviewed }, isWhole };
}

/** It outlives its round, which may even have closed without reading it. */
function isLastBlock(review: PullReview, all: PullReview[]): boolean {
  const last = all.findLast(
    ({ author, says }) => says !== 'comment' && samePerson(author, review.author),
  );
  return review === last && review.says === 'request_changes';
}

/** What has no place in time, such as a dismissal, comes after all that was said. */
function orderOf(event: PullEvent): Order {
  return 'order' in event ? event.order : [Number.MAX_SAFE_INTEGER, 0, 0];
}

function readReview({ id, author, says, commit, body, at }: PullReview): PullEvent {
  const typed = readBody(body);
  // Beside a review's own verdict, a typed decision counts only if it blocks, with a reason.
  const isSpare = (one: Command): boolean =>
    says !== 'comment' && one.kind === 'vote' && !(isBlock(one.decision) && one.note?.trim());
  const said = withoutAuthority({
    ...typed,
    commands: typed.commands.filter((one) => !isSpare(one)),
  });
  const event = { ...originOf(`review-${id}`, id, author, at), commit };
  if (says === 'comment' || said.commands.some(({ kind }) => kind === 'vote'))
    return { ...event, ...said };

  const note = fitBytes(said.text, LIMITS.commentBytes) || undefined;
  const vote: Command =
    says === 'approve'
      ? { kind: 'vote', decision: 'approve', note }
      : { kind: 'vote', decision: 'block', note: note ?? NO_REASON };
  return { ...event, commands: [...said.commands, vote], text: '' };
}

function readLineComment(
  comment: LineComment,
  threadKey: string | undefined,
  uid: string,
): PullEvent {
  const { id, thread, author, body, at, path, commit, line, passage } = comment;
  const { commands, hint, meantBlock, text } = withoutAuthority(readBody(body));
  const quote = passage ? fitBytes(passage, QUOTE_BYTES) : undefined;
  const placed = <Said extends Feedback>(feedback: Said): Said => {
    const onLine = { quote, ...feedback, place: { path, commit, line } };
    // New wording is for the whole passage, and in a thread it stays part of the reply.
    return quote === passage && !feedback.answers ? withSuggestion(onLine) : onLine;
  };
  const event = { ...originOf(`line-${id}`, id, author, at), hint, meantBlock };
  if (commands.some(isRemark))
    return {
      ...event,
      text,
      commands: commands.map((one) => (one.kind === 'feedback' ? placed(one) : one)),
    };

  const answers =
    thread === id ? undefined : (threadKey?.replace(findingKey(uid, ''), '') ?? `line-${thread}`);
  const remark = placed<ActOf<'feedback'>>({
    kind: 'feedback',
    type: 'comment',
    text: fitBytes(body.trim(), LIMITS.commentBytes),
    answers,
  });
  return { ...event, text: '', commands: [remark, ...commands] };
}

function originOf(
  comment: string,
  id: number,
  by: RoundComment['by'],
  at: string,
): { kind: 'commented' } & Omit<RoundComment, keyof Said> {
  return { kind: 'commented', comment, by, at, order: [secondOf(at), id, 0], altered: false };
}

/** Any writer can edit these texts, and the forge does not say that one has. */
function withoutAuthority(said: Said): Said {
  const commands = said.commands.map((one): Command => {
    if (isRemark(one) || one.kind === 'mistake') return one;
    return one.kind === 'vote' && isBlock(one.decision)
      ? one
      : { kind: 'mistake', advice: OWN_COMMENT };
  });
  return { ...said, commands };
}
