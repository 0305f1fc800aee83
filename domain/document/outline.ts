import { markdown, oneLine, splitFrontMatter, type Token } from '../markdown.js';
import { headingKey } from './heading.js';

const MAX_HEADING_LENGTH = 300;

/** Lines count from 0 in the whole file; `end` is the first line after the block. */
interface LineRange {
  line: number;
  end: number;
}

export interface Heading extends LineRange {
  kind: 'heading';
  text: string;
  key: string;
  level: number;
  parent: Heading | undefined;
}

export interface Paragraph extends LineRange {
  kind: 'paragraph';
  /** Its Markdown, without list and quote marks. */
  source: string;
  /** How many lists it stands in. */
  depth: number;
  heading: Heading | undefined;
}

export interface Row extends LineRange {
  kind: 'row';
  cells: string[];
  isHeader: boolean;
  heading: Heading | undefined;
}

export type Block = Heading | Paragraph | Row;

/** A document's headings, paragraphs and table rows. Code and HTML blocks are left out. */
export interface Outline {
  text: string;
  frontMatter: string | undefined;
  blocks: Block[];
  headings: Heading[];
  /** Where each line starts in `text`. */
  lineStarts: number[];
}

export function outlineOf(text: string): Outline {
  const split = splitFrontMatter(text);
  // A document may also open with a rule, and have another further down.
  const hasKeys =
    split.yaml !== undefined && /^["']?[\p{L}_][^:\n]{0,60}:(\s|$)/mu.test(split.yaml);
  const blocks = hasKeys ? blocksOf(split.body, split.bodyLine) : blocksOf(text, 0);
  const lineEnds = Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length);
  return {
    text,
    frontMatter: hasKeys ? split.yaml : undefined,
    blocks,
    headings: blocks.filter((block) => block.kind === 'heading'),
    lineStarts: [0, ...lineEnds],
  };
}

export function offsetOf({ lineStarts, text }: Outline, line: number): number {
  return lineStarts[line] ?? text.length;
}

export function lineAt(outline: Outline, line: number): string {
  const text = outline.text.slice(offsetOf(outline, line), offsetOf(outline, line + 1));
  return text.replace(/\r?\n$|\r$/, '');
}

/** The line end for new lines. */
export function lineEndOf(text: string): '\n' | '\r\n' {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/** `heading` and the headings above it, innermost first. */
export function ancestry(heading: Heading | undefined): Heading[] {
  return heading ? [heading, ...ancestry(heading.parent)] : [];
}

/** What inline Markdown reads as, with its line breaks. */
export function plainText(source: string): string {
  if (!/[\\`*_~[<&\n]/.test(source)) return source;
  const tokens = markdown.parseInline(source, {})[0]?.children ?? [];
  return tokens.map(textOf).join('');
}

function textOf({ type, content }: Token): string {
  if (type === 'text' || type === 'code_inline') return content;
  const isBreak = type.endsWith('break') || (type === 'html_inline' && /^<br\b/i.test(content));
  return isBreak ? '\n' : '';
}

function blocksOf(body: string, firstLine: number): Block[] {
  const tokens = markdown.parse(body, {});
  const blocks: Block[] = [];
  let heading: Heading | undefined;
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.type.startsWith('list_item')) depth += token.nesting;
    if (!token.map) continue;
    const range = { line: firstLine + token.map[0], end: firstLine + token.map[1] };
    const source = tokens[index + 1]?.content ?? '';
    if (isHeading(token, source)) {
      heading = headingOf(source, Number(token.tag.slice(1)), range, heading);
      blocks.push(heading);
    } else if (token.type === 'paragraph_open' || token.type === 'heading_open') {
      blocks.push({ kind: 'paragraph', ...range, source, depth, heading });
    } else if (token.type === 'tr_open') {
      const isHeader = tokens[index - 1]?.type === 'thead_open';
      blocks.push({ kind: 'row', ...range, cells: cellsAfter(tokens, index), isHeader, heading });
    }
  }
  return blocks;
}

function isHeading({ type, level, markup }: Token, source: string): boolean {
  // Fields with a rule right below them parse as an underlined heading, but are meant as fields.
  const isRuledFields = markup === '-' && /:[*_]{2}|[*_]{2}:|:.*\n/.test(source.slice(0, 200));
  return type === 'heading_open' && level === 0 && !isRuledFields;
}

function headingOf(source: string, level: number, range: LineRange, previous?: Heading): Heading {
  const text = oneLine(plainText(source)).slice(0, MAX_HEADING_LENGTH);
  const parent = ancestry(previous).find((above) => above.level < level);
  return { kind: 'heading', ...range, text, key: headingKey(text), level, parent };
}

function cellsAfter(tokens: Token[], rowStart: number): string[] {
  const cells: string[] = [];
  for (let index = rowStart; tokens[index]?.type !== 'tr_close'; index += 1) {
    const token = tokens[index];
    if (token?.type === 'inline') cells.push(token.content);
  }
  return cells;
}
