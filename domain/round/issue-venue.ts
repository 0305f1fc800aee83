import type { Issue, IssueComment } from '../forge.js';
import { sha256 } from '../hash.js';
import { byteLength, LIMITS } from '../limits.js';
import { fitBytes } from '../words.js';
import type { Command } from './acts.js';
import { readBody } from './commands.js';
import type { RoundComment, VenueEvent } from './events.js';
import { compareOrder, secondOf } from './order.js';
import type { PullRequestSeen } from './pull-state.js';
import { isBlock, ITEM_TYPES } from './vocabulary.js';

const NEW_PER_READING = 250;
const BYTES_PER_READING = 400 * 1024;
/** Ids above the floor are remembered one by one, since a listing can lag behind. */
const RECENT_IDS = 200;
const ALTERED_MARK = '(from an edited or deleted comment)';

/** How far an issue has been read. The round keeps it for the venue, and never looks inside. */
export interface Cursor {
  /** Every comment up to `floor` has been reported, and so have those in `ids`. */
  floor: number;
  ids: number[];
  linked: number[];
  /** By a comment's id: the version of it whose decision was last reported again. */
  versions?: Record<string, string>;
  /** A pull request's reviews, comments on lines and dismissals that have been reported. */
  reviewed?: string[];
}

export interface ReadingRequest {
  pull?: PullRequestSeen;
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
  const reading = readComments(issue?.number, thread, request);
  const ending = reading.isWhole ? endingOf(issue, request) : [];
  return { ...reading, events: [...reading.events, ...ending] };
}

/** `number` is that of the issue or pull request, and undefined once it is gone. */
export function readComments(
  number: number | undefined,
  thread: Omit<IssueThread, 'issue'>,
  request: ReadingRequest,
): Reading {
  const { cursor = { floor: 0, ids: [], linked: [] }, watched, carried } = request;
  const others = thread.comments.filter(({ ownKey }) => ownKey === undefined);
  const reported = new Set(cursor.ids);
  const isReported = (id: number): boolean => id <= cursor.floor || reported.has(id);
  const decisions = decisionsAmong(
    others.filter(({ id }) => isReported(id)),
    watched,
  );
  const changed = decisions.filter(({ id, version }) => cursor.versions?.[id] !== version);
  const unreported = others.filter(({ id }) => !isReported(id));
  const linked = thread.linked.filter(({ number }) => !cursor.linked.includes(number));

  const fitting = roomOfOneReading();
  const again = fitting(changed, ({ said }) => said);
  const batch = fitting(unreported, (comment) => readComment(comment));
  const contributions = fitting(linked, (other) => contributionOf(other, number));
  const isWhole =
    again.length + batch.length + contributions.length ===
    changed.length + unreported.length + linked.length;
  const waiting = new Set(changed.slice(again.length));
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
  const deleted = number ? watched.filter((id) => !listed.has(id)) : [];
  const ids = [...reported].sort((a, b) => a - b);
  const lastListed = isWhole ? (thread.comments.at(-1)?.id ?? 0) : 0;
  const floor = ids.filter((id) => id <= lastListed).at(-RECENT_IDS) ?? cursor.floor;
  return {
    events: [
      ...comments,
      ...contributions,
      ...deleted.map((comment): VenueEvent => ({ kind: 'comment_deleted', comment })),
    ],
    cursor: {
      floor,
      ids: ids.filter((id) => id > floor),
      linked: [
        ...cursor.linked,
        ...linked.slice(0, contributions.length).map(({ number }) => number),
      ],
      versions: Object.fromEntries(
        decisions.filter((one) => !waiting.has(one)).map(({ id, version }) => [id, version]),
      ),
    },
    isWhole,
  };
}

export function readComment(comment: IssueComment, altered = isEdited(comment)): RoundComment {
  const { id, author, body, createdAt: at } = comment;
  const said = readBody(body);
  return {
    comment: String(id),
    by: author,
    at,
    order: [secondOf(at), id, 0],
    altered,
    ...said,
    commands: altered ? said.commands.map(markBlock) : said.commands,
  };
}

function isEdited({ createdAt, updatedAt }: IssueComment): boolean {
  return updatedAt > createdAt;
}

/** Such a block counts, since the edit may be its author's. But anyone with write access can edit. */
function markBlock(command: Command): Command {
  if (command.kind !== 'vote' || !isBlock(command.decision) || !command.note?.trim())
    return command;
  return { ...command, note: fitBytes(`${ALTERED_MARK} ${command.note}`, LIMITS.commentBytes) };
}

/** Gives a function that reads the first of a list, for as long as the reading has room. */
export function roomOfOneReading(): <From, To>(list: From[], read: (one: From) => To) => To[] {
  let [count, bytes] = [0, 0];
  return <From, To>(list: From[], read: (one: From) => To): To[] => {
    const taken: To[] = [];
    for (const one of list) {
      if (count >= NEW_PER_READING || bytes > BYTES_PER_READING) break;
      const event = read(one);
      count += 1;
      bytes += byteLength(JSON.stringify(event));
      taken.push(event);
    }
    return taken;
  };
}

/** The decisions that an edit could have made or changed. Nothing else of a known comment counts. */
function decisionsAmong(
  reported: IssueComment[],
  watched: string[],
): { id: number; version: string; said: RoundComment }[] {
  return reported.flatMap((listed) => {
    const isWatched = watched.includes(String(listed.id));
    if (!isWatched && !isEdited(listed)) return [];
    const { comment, by, at, order, altered, commands } = readComment(listed);
    const votes = commands.filter(({ kind }) => kind === 'vote');
    if (!isWatched && votes.length === 0) return [];
    const version = sha256(JSON.stringify([altered, isWatched, votes])).slice(0, 12);
    const said = { comment, by, at, order, altered, commands: votes, text: '' };
    return [{ id: listed.id, version, said }];
  });
}

function contributionOf(linked: Issue, review: number | undefined): VenueEvent {
  const { number, author: by, createdAt: at, labels, title, body } = linked;
  const labelled = (prefix: string): string | undefined =>
    labels.find((label) => label.startsWith(prefix))?.slice(prefix.length);
  const feedback = {
    type: ITEM_TYPES.find((type) => type === labelled('feedback-type:')) ?? 'comment',
    section: labelled('feedback-section:'),
    text: fitBytes(`${title}\n\n${body}`.trim(), LIMITS.commentBytes),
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
