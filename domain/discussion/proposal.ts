import { sha256 } from '../hash.js';
import { escapeMarkdown, type Token } from '../markdown.js';
import { tokensOf } from '../markdown/reading.js';
import { missingCloser, splitLines } from './format/blocks.js';
import { reveal } from './format/protect.js';
import { type Thread, trimPassage } from './format/thread.js';

const HASH_LENGTH = 16;
/** These scripts put no space between words, so a line can wrap anywhere. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}\uFF01-\uFF1F]`;
const WRAP_IN_UNSPACED = new RegExp(`(?<=${UNSPACED}) | (?=${UNSPACED})`, 'gu');

export interface Proposal {
  title: string | undefined;
  body: string;
  /** Of the words in the title and the body. */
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
  return { title, body: reveal(body), hash: hashOfWords(title ?? '', body) };
}

/** Stored votes hold this hash, so what goes into it can never change. */
function hashOfWords(title: string, body: string): string {
  // Plenum closes an open block before it appends, and that must cost nobody their vote.
  const closed = `${body}\n${missingCloser(splitLines(body)) ?? ''}`;
  const words = [title, ...tokensOf(closed).map(wordsOf)].join(' ').replace(/\s+/g, ' ');
  return sha256(plainly(words).trim().replace(WRAP_IN_UNSPACED, '')).slice(0, HASH_LENGTH);
}

/** Editors change the form of accents, quotes and dashes unasked. */
function plainly(text: string): string {
  return text.normalize('NFC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, '-');
}

/** Without the layout, but with whatever changes the meaning. */
function wordsOf(token: Token): string {
  switch (token.type) {
    case 'inline':
      return (token.children ?? []).map(wordsOf).join('');
    case 'softbreak':
    case 'hardbreak':
      return ' ';
    case 'fence':
    case 'code_block':
      // In code, lines and their indentation have a meaning.
      return JSON.stringify(token.content.trimEnd().split('\n').map(markSpaces));
    case 'link_open':
    case 'image':
      return `(${token.attrGet('href') ?? token.attrGet('src')})${token.content}`;
    case 'ordered_list_open':
      return `${token.attrGet('start') ?? 1}.`;
    case 'blockquote_open':
    case 's_open':
    case 's_close':
      return token.markup;
    default:
      return token.content;
  }
}

function markSpaces(line: string): string {
  return line.trimEnd().replaceAll(' ', '·');
}
