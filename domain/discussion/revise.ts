import { conflict, type PlenumError } from '../errors.js';
import { escapeMarkdown, oneLine } from '../markdown.js';
import type { TextFormat } from '../text.js';
import type { Discussion, Edit } from './discussion.js';
import type { Warning } from './format/entry.js';
import { setField } from './format/header.js';
import { cleanText } from './format/protect.js';
import type { EditRecord, Stamp } from './format/records.js';
import { withProposal } from './format/write-proposal.js';
import { interpret, type ParseContext, type Reading, rosterIn, threadOf } from './parse.js';
import { comparableBody, proposalOf, proposalPassages, revisionOf } from './proposal.js';
import type { ProposalRequest } from './requests.js';

/** What an edit may change. */
interface Wanted {
  title: string;
  body: string;
  participants: string[];
}

interface File {
  text: string;
  context: ParseContext;
  eol: TextFormat['eol'];
  /** The store's. */
  revision: string | undefined;
}

/** The file with the edit made, and the record to append. Undefined if it changes nothing. */
export function revise(
  file: File,
  before: Reading,
  { id, author, at, ...request }: Stamp & Omit<ProposalRequest, 'author'>,
): { text: string; record: EditRecord } | undefined {
  const { discussion } = before;
  const { path, metadata } = discussion;
  const wanted = {
    title: oneLine(cleanText(request.title ?? '')) || metadata.title,
    body: cleanText(request.body),
    participants: request.participants?.map(oneLine) ?? metadata.participants,
  };
  const changed = partsChanged(discussion, wanted);
  if (changed.length === 0) return undefined;
  assertEditable(discussion, request.revision, file.revision);

  // Half of a merge or of a record must not vanish with the text around it.
  const passages = proposalPassages(threadOf(file.text, file.context));
  const damage = before.holds.find((hold) =>
    passages.some(({ line, lines }) => hold.line >= line && hold.line < line + lines.length),
  );
  if (damage) throw touchesThread(path, damage);

  // Whether a way of writing it is safe is not guessed: the result is read, as any reader will.
  for (const text of waysToWrite(file, wanted, changed)) {
    const after = interpret(path, threadOf(text, file.context), file.context);
    if (after.discussion.proposal_revision !== revisionOf(wanted.body, wanted)) continue;
    if (saidIn(after) !== saidIn(before)) continue;
    const { identify } = rosterIn(discussion, file.context);
    const without = (names: string[], others: string[]): string[] =>
      names.filter((name) => !others.some((other) => identify(other) === identify(name)));
    const isReworded = after.discussion.content_hash !== discussion.content_hash;
    const record: EditRecord = {
      ...{ kind: 'edit', id, author, at, changed },
      added: without(wanted.participants, metadata.participants),
      removed: without(metadata.participants, wanted.participants),
      ...(isReworded && { replaced: discussion.content_hash }),
    };
    return { text, record };
  }
  throw touchesThread(path, before.holds[0]);
}

function touchesThread(path: string, hold: Warning | undefined): PlenumError {
  return conflict(
    'edit_touches_thread',
    `This edit would change how a comment or a vote in ${path} is read, so nothing was saved. ` +
      (hold
        ? `First mend line ${hold.line} of the file: ${hold.message}.`
        : 'A comment that was typed into the file may depend on a listed name, or on the text around it. Keep that, or edit the file itself.'),
  );
}

/** Fewer seats, or an old text that comes back with its votes, could meet the rule. */
export function assertDecidesNothing(before: Reading, after: Reading): void {
  const outcome = ({ verdict }: Reading): string | boolean => verdict.status ?? verdict.reached;
  if (!outcome(after) || outcome(after) === outcome(before)) return;
  throw conflict(
    'edit_would_decide',
    'After this edit, the votes already cast would decide the discussion, so nothing was saved. Only a vote may do that: ask those who have not voted to vote or abstain, or have a voter withdraw, and vote again after the edit.',
  );
}

function partsChanged({ body, metadata }: Discussion, wanted: Wanted): Edit['changed'] {
  const differs = {
    title: wanted.title !== oneLine(metadata.title),
    proposal: comparableBody(wanted.body) !== comparableBody(body),
    participants: wanted.participants.join() !== metadata.participants.join(),
  };
  return (['title', 'proposal', 'participants'] as const).filter((part) => differs[part]);
}

function assertEditable(
  { editable, metadata, proposal_revision }: Discussion,
  seen: string | undefined,
  fileRevision: string | undefined,
): void {
  if (!editable) {
    throw conflict(
      'discussion_decided',
      `This discussion has the status ${metadata.status}, so its proposal, title and participants stay as they are. Start a new discussion for a new text.`,
    );
  }
  if (seen === undefined || seen === proposal_revision || seen === fileRevision) return;
  throw conflict(
    'revision_conflict',
    'The discussion has changed since you read it, so nothing was saved. Read it again, and make your edit on top of it.',
    { proposal_revision },
  );
}

/** The one that leaves most of the file alone comes first. */
function* waysToWrite(
  { text: original, context, eol }: File,
  { title, body, participants }: Wanted,
  changed: Edit['changed'],
): Generator<string> {
  const old = threadOf(original, context);
  const { hasHeading } = proposalOf(old);
  const headingSuffices = !old.head.fields.title && hasHeading && escapeMarkdown(title) === title;
  let text = original;
  if (changed.includes('participants')) text = setField(text, 'participants', participants, eol);
  if (changed.includes('title') && !headingSuffices) text = setField(text, 'title', title, eol);
  yield text;
  const write = (file: string, heading?: string): string =>
    withProposal(file, threadOf(file, context), { heading, body }, eol);
  if (!hasHeading) yield write(text);
  // A heading also keeps the start of the body from being read as a title or a header.
  yield write(text, title);
  yield write(setField(text, 'title', title, eol), title);
}

/** All that an edit must leave as it is. Line numbers move, and a READY may go stale. */
function saidIn({ discussion, holds }: Reading): string {
  const { comments, changes, edits, metadata, consensus } = discussion;
  const { title, participants, ...fields } = metadata;
  return JSON.stringify(
    [comments, changes, edits, fields, holds, consensus.rule === null],
    (key, value: unknown) => (['line', 'stale', 'warnings'].includes(key) ? undefined : value),
  );
}
