import { diffArrays } from 'diff';
import type { Span } from '../../domain/document/passage.js';
import { wordsOf } from './word-diff.js';

const OPENING_MARKS = /[*_~`[]*$/;
const CLOSING_MARKS = /^[*_~`\]\u200b]*/;

/** The Markdown with its links' addresses made invisible, and everything else in its place. */
export function withoutAddresses(markdown: string): string {
  return markdown.replace(/(?<=\])\([^()\s]*\)/g, ({ length }) => '\u200b'.repeat(length));
}

/** Words, signs, and the white space between them. */
function piecesOf(text: string): string[] {
  return wordsOf(text.trim()).flatMap((word) => word.split(/(\s+)$/).filter(Boolean));
}

function isSpace(piece = 'none'): boolean {
  return piece.trim() === '';
}

/** The file keeps its own wrapping, unless the new wording starts a paragraph. */
function isSame(old: string, next: string): boolean {
  return old === next || (isSpace(old) && isSpace(next) && !/\n\s*\n/.test(next));
}

/** Where each piece stands, with Markdown's marks between them. Undefined if one is written otherwise. */
function spansOf(pieces: string[], markdown: string, { start, end }: Span): Span[] | undefined {
  const spans: Span[] = [];
  let at = start - (/^[*_~`#[]*/.exec(pieces.join(''))?.[0].length ?? 0);
  for (const piece of pieces) {
    const space = isSpace(piece) ? /\s+/.exec(markdown.slice(at, end)) : undefined;
    const from = space ? at + space.index : markdown.indexOf(piece, at);
    if (from < 0 || from > end + 1) return undefined;
    at = from + (space?.[0] ?? piece).length;
    spans.push({ start: from, end: at });
  }
  return spans;
}

/**
 * Turns `quote`, which stands at `place`, into `wording`. Only the words that differ are touched, so
 * that the formatting between and around them stays.
 */
export function putWording(
  markdown: string,
  place: Span,
  quote: string,
  wording: string,
): string | undefined {
  const pieces = piecesOf(quote);
  const words = withoutAddresses(markdown);
  const spans = spansOf(pieces, words, place);
  if (!spans?.length) return undefined;

  /** New words go beside their neighbour's formatting, and not into it. */
  function placeBefore(index: number): number {
    const [previous, next] = [spans?.[index - 1], spans?.[index]];
    if (!previous) return markdown.slice(0, next?.start).replace(OPENING_MARKS, '').length;
    if (isSpace(pieces[index - 1])) return previous.end;
    return (
      next?.start ?? previous.end + (CLOSING_MARKS.exec(words.slice(previous.end))?.[0].length ?? 0)
    );
  }

  let [written, copied, index] = ['', 0, 0];
  function write(text: string, { start, end }: Span): void {
    written += markdown.slice(copied, start) + text;
    copied = Math.max(copied, end);
  }

  let follows = false;
  for (const { added, removed, value } of diffArrays(pieces, piecesOf(wording), {
    comparator: isSame,
  })) {
    if (added) {
      const at = follows ? copied : placeBefore(index);
      write(value.join(''), { start: at, end: at });
    } else index += value.length;
    if (removed) for (const span of spans.slice(index - value.length, index)) write('', span);
    follows = removed;
  }
  const rest = markdown.slice(copied);
  return written + (wording.trim() === '' && written.endsWith(' ') ? rest.replace(/^ /, '') : rest);
}
