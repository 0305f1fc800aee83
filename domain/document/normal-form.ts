// Version 2 of the content hash is made from this form, so a change here needs a new version.
import type { Token } from '../markdown.js';
import { splitFrontMatter } from '../markdown/front-matter.js';
import { blockTokens } from '../markdown/reading.js';
import { cellsOf } from './labelled-values.js';
import type { Outline } from './outline.js';

/** The parser passes over what stands inside a token this deep. */
const DEEPEST_LEVEL = 99;
/** Chinese and Japanese, whose lines break between any two characters. */
const UNSPACED = String.raw`[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f\u{20000}-\u{3ffff}]`;
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$`, 'u');
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u');
/** An escape, a code span or a link's target in angle brackets, whose spaces count; or a gap. */
const LITERAL_OR_GAP =
  /\\\S|(?<!`)(`+)(?!`)[^]*?(?<!`)\1(?!`)|(?<=\]\(|\]: )<[^<>\n]*>|([ \t\n]+)/g;
/** An escape, a code span or an address, whose underscores count; or emphasis by underscores. */
const LITERAL_OR_EMPHASIS =
  /\\\S|(?<!`)(`+)(?!`)[^]*?(?<!`)\1(?!`)|(?:\]\(|:\/\/)[^\s)]*|(?<![\p{L}\p{N}_])(__?)(?=[^\s_])([^_]*[^\s_])\2(?![\p{L}\p{N}_])/gu;
const ALIGNMENTS: Record<string, string> = {
  'text-align:left': ':--',
  'text-align:center': ':-:',
  'text-align:right': '--:',
};

/** A block in normal form, which ends with a line end. */
export interface NormalBlock {
  /** Where it starts in the document, from 0. */
  line: number;
  text: string;
}

/**
 * Markdown with its layout made uniform, and every word and sign kept: a paragraph is one line,
 * and blank lines, indentation and padding follow from the structure. Line ends must be LF.
 */
export function normalMarkdown(outline: Outline): NormalBlock[] {
  const { yaml, bodyLine } = splitFrontMatter(outline.text);
  const lines = outline.text.split('\n').fill('', 0, bodyLine);
  const tokens = blockTokens(lines);
  if (tokens.some(({ level }) => level >= DEEPEST_LEVEL))
    return outline.text.split('\n').map((text, line) => ({ line, text: `${text.trimEnd()}\n` }));

  const headingLines = new Set(outline.headings.map(({ line }) => line));
  const blocks = yaml === undefined ? [] : [{ line: 0, text: `---\n${normalYaml(yaml)}\n---\n` }];
  /** What each open quote and list item puts before its next line. */
  const marks: string[] = [];
  for (const [index, token] of tokens.entries()) {
    const isContainer = token.tag === 'blockquote' || token.tag === 'li';
    if (isContainer && token.nesting === -1) marks.pop();
    else if (isContainer) marks.push(markOf(token));
    const isEmpty = isContainer && token.nesting === 1 && tokens[index + 1]?.nesting === -1;
    const own = isEmpty ? [''] : linesOf(tokens, index, lines, headingLines);
    if (!own) continue;

    const isBodyRow = tokens[index + 1]?.type === 'td_open';
    const followsClosely = isBodyRow || marks.some((mark) => /[^> ]/.test(mark));
    let text = followsClosely || blocks.length === 0 ? '' : '\n';
    for (const line of own) {
      text += `${(marks.join('') + line).trimEnd()}\n`;
      marks.forEach((mark, depth) => (marks[depth] = mark.replace(/[^>]/g, ' ')));
    }
    blocks.push({ line: token.map?.[0] ?? 0, text });
  }
  return blocks;
}

/** A blank line above an indented one stays, since it may part two paragraphs of a value. */
export function normalYaml(yaml: string): string {
  const lines = yaml.split('\n').map((line) => line.trimEnd());
  return lines
    .join('\n')
    .replace(/\n{2,}/g, (gap, at: number, all: string) =>
      all[at + gap.length] === ' ' ? '\n\n' : '\n',
    )
    .replace(/^\n+/, '')
    .trimEnd();
}

/** A `+` stays, since lists of pros and cons set it against `-`. */
function markOf({ info, markup }: Token): string {
  return `${info}${markup === '*' ? '-' : markup} `;
}

/** Undefined for a token that starts no text of its own. */
function linesOf(
  tokens: Token[],
  index: number,
  source: string[],
  headingLines: Set<number>,
): string[] | undefined {
  const [token, inline = ''] = [tokens[index], tokens[index + 1]?.content];
  const [line = 0, end] = token?.map ?? [];
  switch (token?.type) {
    case 'paragraph_open':
      return [unwrapped(inline)];
    case 'heading_open':
      // Fields with a rule right below them parse as a heading, but open no section.
      if (token.markup === '-' && token.level === 0 && !headingLines.has(line))
        return [unwrapped(inline), '', '***'];
      return [`${'#'.repeat(Number(token.tag.slice(1)))} ${unwrapped(inline, () => ' ')}`];
    case 'hr':
      return ['***'];
    case 'fence':
    case 'code_block':
      return fenced(token);
    case 'html_block':
      return token.content
        .trim()
        .replace(/\n\s*\n/g, '\n\n')
        .split('\n');
    case 'reference_definition': {
      const text = source.slice(line, end).map((each) => each.replace(/^[\s>]*/, ''));
      return [unwrapped(text.join('\n').replace(/^[^[]*/, ''))];
    }
    case 'tr_open':
      return rowAt(tokens, index, source[line] ?? '');
  }
}

function fenced({ content, info }: Token): string[] {
  let fence = '```';
  for (const [run] of content.matchAll(/`{3,}/g))
    if (run.length >= fence.length) fence = `${run}\``;
  return [fence + info.trim(), ...content.trimEnd().split('\n'), fence];
}

function rowAt(tokens: Token[], index: number, source: string): string[] {
  let end = index;
  while (tokens[end]?.type !== 'tr_close') end += 1;
  const inside = tokens.slice(index, end);
  const cells = inside
    .filter(({ type }) => type === 'inline')
    .map(({ content }) => unwrapped(content).replaceAll('|', '\\|'));
  const row = (texts: string[]): string => `| ${texts.join(' | ')} |`;
  const columns = inside.filter(({ type }) => type === 'th_open');
  if (columns.length > 0)
    return [row(cells), row(columns.map((th) => ALIGNMENTS[th.attrGet('style') ?? ''] ?? '---'))];
  // The parser drops the cells that the header has no column for, but they are in the file.
  const surplus = cellsOf(source)
    .slice(cells.length)
    .map((cell) => unwrapped(source.slice(cell.start, cell.end)));
  return [row([...cells, ...surplus.filter(Boolean)])];
}

function unwrapped(source: string, gapFor = proseGap): string {
  const text = source.trim();
  const spaced = text.replace(
    LITERAL_OR_GAP,
    (found, _ticks, gap: string | undefined, at: number) => {
      if (gap === undefined) return found.replace(/[ \t]*\n[ \t]*/g, ' ');
      const end = at + gap.length;
      return gapFor(text.slice(Math.max(at - 2, 0), at), gap, text.slice(end, end + 2));
    },
  );
  return spaced.replace(LITERAL_OR_EMPHASIS, (found, _ticks, marks?: string, words?: string) =>
    marks ? `${'*'.repeat(marks.length)}${words}${'*'.repeat(marks.length)}` : found,
  );
}

/** Between two Chinese or Japanese characters a space was meant, and a line end was not. */
function proseGap(before: string, gap: string, after: string): string {
  const [left, right] = [ENDS_UNSPACED.test(before), STARTS_UNSPACED.test(after)];
  const isMeant = left && right ? !gap.includes('\n') : !left && !right;
  return isMeant ? ' ' : '';
}
