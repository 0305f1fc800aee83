import type { Tracker } from '../../adapters/tracker/tracker.js';
import { byteLength } from '../../domain/limits.js';
import { isHandled, type RoundComment } from '../../domain/round/comments.js';
import {
  type IssueKnowledge,
  type IssueReading,
  linkedContribution,
} from '../../domain/round/issue-reading.js';
import { linkLabel } from '../../domain/round/labels.js';
import { readComment } from '../../domain/round/read-comment.js';
import { fitBytes } from '../../domain/words.js';
import type { IssueComment } from '../../domain/tracker/issue.js';

const NEW_COMMENTS_PER_READING = 250;
const BYTES_PER_READING = 400 * 1024;
const LINKED_PER_READING = 50;
const RECONSIDERED_NOTE_BYTES = 200;

export async function readIssue(tracker: Tracker, known: IssueKnowledge): Promise<IssueReading> {
  const issue = await tracker.issue(known.number);
  if (!issue) return { state: 'gone', comments: [], deleted: [], linked: [], completeUpTo: 0 };
  const linkedIssues = await tracker.findIssues([linkLabel(known.number)], 'all');
  const linked = linkedIssues
    .filter(({ number }) => number !== known.number && !known.linked.includes(number))
    .slice(0, LINKED_PER_READING);

  let listed = await tracker.comments(known.number);
  // A deletion during a listing shifts its pages, and can hide a comment that is still there.
  if (missing(known.watched, listed).length > 0) listed = await tracker.comments(known.number);
  const others = listed.filter(({ ownKey }) => ownKey === undefined);
  const fresh = others.filter(({ id }) => !isHandled(known.handled, id));
  const batch = firstBatch(fresh);
  const doubted = others.filter(
    ({ id, createdAt, updatedAt }) =>
      isHandled(known.handled, id) && (updatedAt !== createdAt || known.watched.includes(id)),
  );
  return {
    state: issue.state,
    closedBy: issue.closedBy,
    comments: [...doubted.flatMap((comment) => decisionOnly(comment, known)), ...batch],
    // A decision that was edited to look like one of Plenum's own comments is gone too.
    deleted: missing(known.watched, others),
    linked: linked.map(linkedContribution),
    completeUpTo: batch.length === fresh.length ? (listed.at(-1)?.id ?? 0) : undefined,
  };
}

function missing(ids: number[], listed: IssueComment[]): number[] {
  const present = new Set(listed.map(({ id }) => id));
  return ids.filter((id) => !present.has(id));
}

function firstBatch(comments: IssueComment[]): RoundComment[] {
  const batch: RoundComment[] = [];
  let bytes = 0;
  for (const comment of comments.slice(0, NEW_COMMENTS_PER_READING)) {
    if (bytes > BYTES_PER_READING) break;
    const read = readComment(comment);
    bytes += byteLength(JSON.stringify(read));
    batch.push(read);
  }
  return batch;
}

/** Of a comment that was handled before, only its decision can still matter. */
function decisionOnly(comment: IssueComment, { watched }: IssueKnowledge): RoundComment[] {
  const read = readComment(comment);
  const commands = read.commands
    .filter((command) => command.kind === 'vote')
    .map((vote) => ({ ...vote, note: fitBytes(vote.note ?? '', RECONSIDERED_NOTE_BYTES) }));
  return commands.length > 0 || watched.includes(read.id) ? [{ ...read, commands, text: '' }] : [];
}
