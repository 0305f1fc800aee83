import type { Comment, Mention } from './discussion.js';
import type { CommentEntry, Warning } from './format/entry.js';
import type { CommentRecord } from './format/records.js';
import type { Thread } from './format/thread.js';
import { fullName } from './full-name.js';
import { type FoundMention, type Markup, readMarkup } from './markers.js';
import type { Roster } from './roster.js';
import { lastBallot, type WrittenVote, writtenVotes } from './written-vote.js';

/** A comment with what was found in it. */
export interface ReadComment extends Markup {
  comment: Comment;
  bodyLine: number;
  /** How many comments its author had been shown. */
  seen: number;
  record: CommentRecord | undefined;
  /** Those in its text. None if its record has a vote, which beats them, or is an agent's. */
  votes: WrittenVote[];
}

export function readComments(
  { entries, edits }: Thread,
  current: { phase: string; hash: string },
  roster: Roster,
): ReadComment[] {
  // A comment written by hand belongs to the phase that the next phase change left.
  let { phase } = current;
  const phased: [CommentEntry, string][] = [];
  for (const entry of entries.toReversed()) {
    if (entry.kind === 'comment') phased.push([entry, phase]);
    else if (entry.record.kind === 'phase') phase = entry.record.from;
  }
  return phased.reverse().map(([entry, phase], index) => {
    // A READY without a hash of its own is for the text that the next edit replaced.
    const hash =
      entry.record?.content_hash ??
      edits.find(({ line, replaced }) => replaced && line > entry.line)?.replaced;
    const isOutdated = hash !== undefined && hash !== current.hash;
    return readComment(entry, { phase, isOutdated }, index, roster);
  });
}

function readComment(
  entry: CommentEntry,
  { phase, isOutdated }: { phase: string; isOutdated: boolean },
  index: number,
  roster: Roster,
): ReadComment {
  const { author, body, line, bodyLine, record } = entry;
  const { markers, mentions, labels } = readMarkup(body);
  const votes = record?.vote || record?.agent ? [] : writtenVotes(markers);
  const vote = record ? record.vote : lastBallot(votes);
  const notice = vote ? undefined : noticeOf(votes, record?.kept);
  const comment: Comment = {
    id: record?.id ?? null,
    author,
    agent: record?.agent ?? roster.isAgent(author),
    body: record || !vote ? body : body.replace(/(^|\n)VOTE: ?\w+$/i, '').trim(),
    vote,
    ...(vote === 'READY' && isOutdated && { stale: true }),
    ...(notice && { notice }),
    phase: record?.phase ?? phase,
    at: record?.at ?? null,
    line,
  };
  return {
    comment,
    record,
    votes,
    markers,
    mentions,
    labels,
    bodyLine,
    seen: Math.min(record?.seen ?? index, index),
  };
}

function noticeOf(votes: WrittenVote[], kept = false): string | undefined {
  if (kept && votes.length > 0) {
    return 'The vote in this text does not count, because the comment was sent with the choice to cast none.';
  }
  const fault = votes.findLast((vote) => vote.fault)?.fault;
  return fault && `${fault}.`;
}

/**
 * Nobody is meant to correct a recorded comment, so a warning about its text would stand for good.
 * It goes on that comment instead. This gives the other warnings.
 */
export function leftAfterPinning(warnings: Warning[], comments: ReadComment[]): Warning[] {
  return warnings.filter(({ line, message }) => {
    const { record, comment } = comments.findLast((read) => read.comment.line <= line) ?? {};
    if (record && comment) (comment.warnings ??= []).push(message);
    return !record;
  });
}

function isToAll({ to }: FoundMention): boolean {
  return to.toLowerCase() === 'all';
}

/**
 * A mention waits for its participant's next comment. A reply that was written without sight of
 * the mention, as in the same turn, is no answer to it. `@all` stands for everyone listed.
 */
export function awaitedMentions(
  comments: ReadComment[],
  listed: string[],
  roster: Roster,
): Mention[] {
  const seenBy = new Map(
    comments.map(({ comment, seen }) => [roster.identify(comment.author), seen]),
  );
  return comments.flatMap(({ comment, mentions, bodyLine }, index) => {
    const addressed = new Set([roster.identify(comment.author)]);
    const firstToAll = mentions.find(isToAll);
    return mentions
      .flatMap((mention) => {
        if (!isToAll(mention))
          return { ...mention, to: fullName(mention.to, mention.nextWords, roster.knows) };
        return mention === firstToAll ? listed.map((to) => ({ ...mention, to })) : [];
      })
      .flatMap(({ to, context, line }) => {
        const key = roster.identify(to);
        if (addressed.has(key) || (seenBy.get(key) ?? 0) > index) return [];
        addressed.add(key);
        return { from: comment.author, to, context, line: bodyLine + line };
      });
  });
}
