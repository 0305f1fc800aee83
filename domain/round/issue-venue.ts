import type { Issue, IssueComment } from '../forge.js';
import { byteLength, LIMITS } from '../limits.js';
import { fitBytes } from '../words.js';
import type { Command } from './acts.js';
import { parseCommands } from './commands.js';
import type { RoundComment, VenueEvent } from './events.js';
import { compareOrder, secondOf } from './order.js';
import { ITEM_TYPES } from './vocabulary.js';

const NEW_PER_READING = 250;
const BYTES_PER_READING = 400 * 1024;
const LINKED_PER_READING = 50;
const LINKED_TEXT_BYTES = 4000;
const REPEATED_NOTE_BYTES = 200;
/** Ids above the floor are remembered one by one, since a listing can lag behind. */
const RECENT_IDS = 200;
const ALTERED_MARK = '(from an edited or deleted comment)';

/** How far an issue has been read. The round keeps it for the venue, and never looks inside. */
export interface Cursor {
  /** Every comment up to `floor` has been reported, and so have those in `ids`. */
  floor: number;
  ids: number[];
  linked: number[];
  /** The latest edit that has been reported. */
  edited?: string;
}

export interface ReadingRequest {
  cursor?: Cursor;
  /** Comments whose edit or deletion would change a decision. */
  watched: string[];
  /** As webhooks carried them, since a comment may be gone by the time the issue is read. */
  carried: RoundComment[];
  /** The round knows that the issue is closed, and is about to open it again. */
  isReopening?: boolean;
}

export interface Reading {
  events: VenueEvent[];
  cursor: Cursor;
  /** False if there was more than one reading can carry. */
  isWhole: boolean;
}

export interface IssueThread {
  /** Undefined once it is deleted or transferred. */
  issue: Issue | undefined;
  comments: IssueComment[];
  linked: Issue[];
}

/** Turns all that an issue holds into the events that its round has not had yet. */
export function readIssue({ issue, ...thread }: IssueThread, request: ReadingRequest): Reading {
  const { cursor = { floor: 0, ids: [], linked: [] }, watched, carried } = request;
  const others = thread.comments.filter(({ ownKey }) => ownKey === undefined);
  const reported = new Set(cursor.ids);
  const isReported = (id: number): boolean => id <= cursor.floor || reported.has(id);
  const again = decisionsAgain(
    others.filter(({ id }) => isReported(id)),
    { cursor, watched },
  );

  const unreported = others.filter(({ id }) => !isReported(id));
  const batch = firstBatch(unreported);
  const linked = thread.linked.filter(({ number }) => !cursor.linked.includes(number));
  const linkedNow = linked.slice(0, LINKED_PER_READING);
  const isWhole = batch.length === unreported.length && linkedNow.length === linked.length;
  // Without the whole thread, a command could be taken before the one that it depends on.
  const comments = [...(isWhole ? carried : []), ...again, ...batch]
    .sort((a, b) => compareOrder(a.order, b.order) || +a.altered - +b.altered)
    .map((said): VenueEvent => {
      const known = isReported(Number(said.comment));
      if (!known) reported.add(Number(said.comment));
      return { kind: 'commented', ...said, known };
    });

  // A decision that was edited to look like one of Plenum's own comments is gone too.
  const listed = new Set(others.map(({ id }) => String(id)));
  const deleted = issue ? watched.filter((id) => !listed.has(id)) : [];
  const ids = [...reported].sort((a, b) => a - b);
  const lastListed = isWhole ? (thread.comments.at(-1)?.id ?? 0) : 0;
  const floor = ids.filter((id) => id <= lastListed).at(-RECENT_IDS) ?? cursor.floor;
  return {
    events: [
      ...comments,
      ...linkedNow.map((other) => contributionOf(other, issue?.number)),
      ...deleted.map((comment): VenueEvent => ({ kind: 'comment_deleted', comment })),
      ...(isWhole ? endingOf(issue, request) : []),
    ],
    cursor: {
      floor,
      ids: ids.filter((id) => id > floor),
      linked: [...cursor.linked, ...linkedNow.map(({ number }) => number)],
      edited: others
        .filter(isEdited)
        .map(({ updatedAt }) => updatedAt)
        .sort()
        .at(-1),
    },
    isWhole,
  };
}

export function readComment(comment: IssueComment, altered = isEdited(comment)): RoundComment {
  const { id, author, body, createdAt: at } = comment;
  const commands = parseCommands(body);
  return {
    comment: String(id),
    by: author,
    at,
    order: [secondOf(at), id, 0],
    altered,
    commands: altered ? commands.map(markBlock) : commands,
    text: commands.length === 0 ? body.trim() : '',
  };
}

function isEdited({ createdAt, updatedAt }: IssueComment): boolean {
  return updatedAt > createdAt;
}

/** Such a block counts, since the edit may be its author's. But anyone with write access can edit. */
function markBlock(command: Command): Command {
  if (command.kind !== 'vote' || command.decision !== 'block' || !command.note?.trim())
    return command;
  return { ...command, note: fitBytes(`${ALTERED_MARK} ${command.note}`, LIMITS.commentBytes) };
}

function firstBatch(comments: IssueComment[]): RoundComment[] {
  const batch: RoundComment[] = [];
  let bytes = 0;
  for (const comment of comments.slice(0, NEW_PER_READING)) {
    if (bytes > BYTES_PER_READING) break;
    const said = readComment(comment);
    bytes += byteLength(JSON.stringify(said));
    batch.push(said);
  }
  return batch;
}

/** Every reading repeats the decisions that an edit could change. Only a new edit's reason is whole. */
function decisionsAgain(
  reported: IssueComment[],
  { cursor, watched }: { cursor: Cursor; watched: string[] },
): RoundComment[] {
  let room = BYTES_PER_READING;
  return reported.flatMap((comment) => {
    const isWatched = watched.includes(String(comment.id));
    if (!isWatched && !isEdited(comment)) return [];
    const said = readComment(comment);
    const vote = said.commands.find((command) => command.kind === 'vote');
    if (!vote) return isWatched ? [{ ...said, commands: [], text: '' }] : [];
    const isNew = said.altered && comment.updatedAt >= (cursor.edited ?? '');
    const note = fitBytes(vote.note ?? '', Math.max(isNew ? room : 0, REPEATED_NOTE_BYTES));
    room -= byteLength(note);
    return [{ ...said, commands: [{ ...vote, note }] }];
  });
}

function contributionOf(linked: Issue, review: number | undefined): VenueEvent {
  const { number, author: by, createdAt: at, labels, title, body } = linked;
  const labelled = (prefix: string): string | undefined =>
    labels.find((label) => label.startsWith(prefix))?.slice(prefix.length);
  const feedback = {
    type: ITEM_TYPES.find((type) => type === labelled('feedback-type:')) ?? 'comment',
    section: labelled('feedback-section:'),
    text: fitBytes(`${title}\n\n${body}`.trim(), LINKED_TEXT_BYTES),
    linked_issue: number,
  };
  return { kind: 'contributed', id: `linked:${review}:${number}`, by, at, feedback };
}

function endingOf(issue: Issue | undefined, { isReopening }: ReadingRequest): VenueEvent[] {
  if (!issue) return [{ kind: 'abandoned', why: 'its issue was deleted or transferred' }];
  if (issue.state === 'open') return [];
  if (issue.state === 'completed') return isReopening ? [] : [{ kind: 'venue_closed' }];
  const by = issue.closedBy === undefined ? undefined : { login: issue.closedBy };
  return [{ kind: 'abandoned', why: 'its issue was closed as not planned', by }];
}
