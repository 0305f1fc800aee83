import { oneLine, type Token } from '../../markdown.js';
import { blockTokens } from '../../markdown/reading.js';

const NUMBERED_ITEM = /^\s*\d+[.)]\s/;
const ITEM = /^\s*(\d+[.)]|[-*+])\s/;
const HTML_LIST = /<[ou]l\b/i;

/** Deeper than any real list; it bounds the indentation that is written. */
const MAX_DEPTH = 10;

/** Lines to stand in place of those from `start` up to `end`. */
interface Rewrite {
  start: number;
  end: number;
  lines: string[];
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Markdown takes a deeply indented list for code, or for more of the paragraph above it. */
function outdented(source: string[], { type, level, map }: Token): Rewrite | undefined {
  if (!map || level > 0 || (type !== 'code_block' && type !== 'paragraph_open')) return undefined;
  const own = source
    .slice(...map)
    .map((line) => line.replace(/^\s+/, (space) => space.replace(/ {0,3}\t/g, '    ')));
  const first =
    type === 'code_block' ? 0 : own.findIndex((line) => indentOf(line) > 3 && ITEM.test(line));
  const lines = first < 0 ? [] : own.slice(first);
  const [head = ''] = lines;
  if (!ITEM.test(head) && !lines.some((line) => NUMBERED_ITEM.test(line))) return undefined;
  const moved = lines.map((line) => line.slice(Math.min(indentOf(head), indentOf(line))));
  return { start: map[0] + first, end: map[1], lines: ['', ...moved] };
}

function markdownOf(html: string): string[] {
  /** For each open list, the number of its next item. Bullets have none. */
  const lists: (number | undefined)[] = [];
  const lines = [''];
  const parts = html
    .replace(/<!--[^]*?(-->|$)/g, '')
    .replace(/<\/?(p|div|details)\b[^<>]*>|<\/li>/gi, ' ')
    .split(/(<\/?(?:ol|ul|li)\b[^<>]*>)/i);
  for (const part of parts) {
    if (/^<ol\b/i.test(part)) lists.push(Number(/\bstart=["']?(\d{1,6})/i.exec(part)?.[1] ?? 1));
    else if (/^<ul\b/i.test(part)) lists.push(undefined);
    else if (/^<\/[ou]l\b/i.test(part)) {
      lists.pop();
      if (lists.length === 0) lines.push('', '');
    } else if (/^<li\b/i.test(part) && lists.length > 0) {
      const number = lists.pop();
      lines.push(
        `${'    '.repeat(Math.min(lists.length, MAX_DEPTH))}${number === undefined ? '-' : `${number}.`} `,
      );
      lists.push(number === undefined ? undefined : number + 1);
    } else lines.push(`${lines.pop()}${oneLine(part)}`);
  }
  return lines;
}

/** An HTML list can hold blank lines, and so go on past the block that opens it. */
function converted(source: string[], { type, content, map }: Token): Rewrite | undefined {
  if (!map || type !== 'html_block' || /^\s*<(!--|pre|script|style)/i.test(content))
    return undefined;
  const offset = source.slice(...map).findIndex((line) => HTML_LIST.test(line));
  const start = map[0] + offset;
  const opening = source[start] ?? '';
  if (offset < 0 || !opening.trimStart().startsWith('<')) return undefined;
  let [end, depth] = [start, 0];
  do {
    for (const [tag] of source[end++]?.matchAll(/<\/?[ou]l\b/gi) ?? [])
      depth += tag.includes('/') ? -1 : 1;
  } while (end < source.length && (depth > 0 || end < map[1]) && !/^#+ /.test(source[end] ?? ''));
  // A list that is never closed ends with its block, and leaves the Markdown after it alone.
  if (depth > 0) end = map[1];
  const margin = ' '.repeat(indentOf(content) > 0 ? 0 : indentOf(source[map[0]] ?? ''));
  const lines = markdownOf(source.slice(start, end).join('\n')).map((line) => margin + line);
  return { start, end, lines: ['', ...lines, ''] };
}

/** Rewrites the lists that a reader sees and Markdown does not: indented ones, and those in HTML. */
export function withPlainLists(text: string): string {
  const source = text.split(/\r\n?|\n/);
  const pieces: string[][] = [];
  let done = 0;
  for (const token of blockTokens(source)) {
    if (!token.map || token.map[0] < done) continue;
    const rewrite = outdented(source, token) ?? converted(source, token);
    if (!rewrite) continue;
    pieces.push(source.slice(done, rewrite.start), rewrite.lines);
    done = rewrite.end;
  }
  return [...pieces, source.slice(done)].flat().join('\n');
}
