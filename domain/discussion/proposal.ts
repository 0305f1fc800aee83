import { normalMarkdown } from '../document/normal-form.js';
import { outlineOf } from '../document/outline.js';
import { sha256 } from '../hash.js';
import { escapeMarkdown, oneLine } from '../markdown.js';
import { missingCloser, splitLines } from './format/blocks.js';
import { reveal } from './format/protect.js';
import { type Thread, trimPassage } from './format/thread.js';

const HASH_LENGTH = 16;
const GAP_ABOVE_CLOSER = /\n+(?=\n(?:-->|\?>|\]\]>|<\/\w+>)\n$)/;

export interface Proposal {
  title: string | undefined;
  body: string;
  /** Of the title and the body, whatever their layout. */
  hash: string;
}

export function proposalOf({ head, prose }: Thread): Proposal {
  const text = (head.hasHeader ? prose.slice(0, 1) : prose)
    .map((passage) => trimPassage(passage).lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
  const [headingLine = '', heading] = /^# +(\S.*)\n*/.exec(text) ?? [];
  const title = head.fields.title ?? heading?.trim();
  const repeatsTitle = title && [title, escapeMarkdown(title)].includes(heading?.trim() ?? '');
  const body = repeatsTitle ? text.slice(headingLine.length) : text;
  return { title, body: reveal(body), hash: hashOf(title ?? '', body) };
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
