import { normalMarkdown } from '../document/normal-form.js';
import { outlineOf } from '../document/outline.js';
import { sha256 } from '../hash.js';
import { escapeMarkdown, oneLine } from '../markdown.js';
import type { Metadata } from './discussion.js';
import { missingCloser, splitLines } from './format/blocks.js';
import type { Passage } from './format/entry.js';
import { revealProposal } from './format/protect-proposal.js';
import { protect } from './format/protect.js';
import { type Thread, trimPassage } from './format/thread.js';

const HASH_LENGTH = 16;
const GAP_ABOVE_CLOSER = /\n+(?=\n(?:-->|\?>|\]\]>|<\/\w+>)\n$)/;
const CLOSER = /^(?:`{3,}|~{3,}|(?:--|\?|\]\]|<\/\w+)?>)$/;

export interface Proposal {
  title: string | undefined;
  body: string;
  /** Of the title and the body, whatever their layout. */
  hash: string;
  /** Whether the file has the title as a heading above the body. */
  hasHeading: boolean;
}

/** The first is above every comment, and may be blank. Only the line form can have more. */
export function proposalPassages({ head, prose }: Thread): Passage[] {
  return head.hasHeader ? prose.slice(0, 1) : prose;
}

export function nameTestOf({ head, isKnownName }: Thread): Thread['isKnownName'] | undefined {
  return head.hasHeader ? undefined : isKnownName;
}

export function proposalOf(thread: Thread): Proposal {
  const text = proposalPassages(thread)
    .map((passage) => trimPassage(passage).lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
  const [headingLine = '', heading] = /^# +(\S.*)\n*/.exec(text) ?? [];
  const title = thread.head.fields.title ?? heading?.trim();
  const repeatsTitle = title && [title, escapeMarkdown(title)].includes(heading?.trim() ?? '');
  const body = repeatsTitle ? text.slice(headingLine.length) : text;
  return {
    title,
    body: revealProposal(body, nameTestOf(thread)),
    hash: hashOf(title ?? '', body),
    hasHeading: Boolean(repeatsTitle),
  };
}

/** The same for two bodies that differ only in line ends, or in a block that Plenum has closed. */
export function comparableBody(body: string): string {
  const closed = protect(body);
  const lastLine = closed.slice(closed.lastIndexOf('\n') + 1);
  return CLOSER.test(lastLine)
    ? `${closed.slice(0, -lastLine.length).trimEnd()}\n${lastLine}`
    : closed;
}

export function revisionOf(
  body: string,
  { title, participants }: Pick<Metadata, 'title' | 'participants'>,
): string {
  return sha256(JSON.stringify([oneLine(title), participants, comparableBody(body)])).slice(
    0,
    HASH_LENGTH,
  );
}

/** Stored votes hold this hash, so what goes into it can never change. */
function hashOf(title: string, body: string): string {
  // Plenum closes an open block before it appends, and that must cost nobody their vote.
  const closer = missingCloser(splitLines(body)) ?? '';
  // The blank line keeps a rule at the top from being read as front matter.
  const blocks = normalMarkdown(outlineOf(`\n${body}\n${closer}`));
  const normal = blocks.map(({ text }) => text).join('');
  return sha256(`${oneLine(title)}\n${normal.replace(GAP_ABOVE_CLOSER, '')}`).slice(0, HASH_LENGTH);
}
