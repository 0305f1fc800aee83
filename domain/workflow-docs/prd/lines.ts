import { oneLine, splitFrontMatter, type Token } from '../../markdown.js';
import { blocksOf } from '../../markdown/reading.js';
import { fieldOf, labelOf, roleOf, scenarioNameOf } from './labels.js';
import { withPlainLists } from './lists.js';

/** One heading, list item, table row or paragraph of a PRD, as plain text. */
export interface Line {
  kind: 'heading' | 'bold' | 'text' | 'item';
  text: string;
  /** A heading's level, or how many lists hold the line. */
  level: number;
  /** An item of a numbered list. */
  numbered: boolean;
  /** Its number, as written. */
  number?: number;
  /** A table row's cells, by lower-case column name. */
  cells?: Map<string, string>;
}

/** Longer than any requirement; it keeps the patterns that read a line quick. */
const MAX_LINE_LENGTH = 4000;

const KEYWORD = /^(Given|When|Then|And|But|GIVEN|WHEN|THEN|AND|BUT|Feature:|As an?) /;
const OWN_NUMBER = /^(\d+[a-z][.)]|\d+(\.\d+)+\.?) /;
const ARROW = /→|->|=>/;

function startsOwnLine(text: string): boolean {
  const isField = text.includes(':') && fieldOf(text) !== undefined;
  const isLabelled = labelOf(text) !== undefined || scenarioNameOf(text) !== undefined;
  return isField || isLabelled || KEYWORD.test(text) || OWN_NUMBER.test(text);
}

function textOf(token: Token): string {
  if (token.type === 'text' || token.type === 'code_inline') return token.content;
  if (token.type === 'softbreak' || token.type === 'hardbreak') return '\n';
  if (token.type !== 'html_inline' || token.content.startsWith('<!--')) return '';
  if (/^<(br|li)\b/i.test(token.content)) return '\n';
  // What is not a formatting tag is text, such as the <amount> of a scenario outline.
  const isFormatting = /^<\/?(a|b|i|u|em|strong|span|sub|sup|code|img|ol|ul|li)\b/i.test(
    token.content,
  );
  return isFormatting ? '' : token.content;
}

function rawLines(inline: Token): string[] {
  return (inline.children ?? []).map(textOf).join('').split('\n').map(oneLine);
}

/** Joins hard-wrapped lines again, and keeps apart those that stand alone. */
function unwrap(lines: string[]): string[] {
  const joined: string[] = [];
  for (const line of lines.filter(Boolean)) {
    if (joined.length === 0 || startsOwnLine(line)) joined.push(line);
    else joined.push(`${joined.pop()} ${line}`);
  }
  return joined;
}

function paragraphLines(inline: Token): Pick<Line, 'kind' | 'text'>[] {
  const [first = '', ...others] = rawLines(inline);
  const isBoldTitle = /^(\*\*|__)[^*\n]+\1:?[ \t]*(\n|$)/.test(inline.content);
  const title = isBoldTitle && !KEYWORD.test(first) ? [{ kind: 'bold' as const, text: first }] : [];
  const body = unwrap(title.length > 0 ? others : [first, ...others]);
  return [...title, ...body.map((text) => ({ kind: 'text' as const, text }))];
}

/** Of code, only Gherkin and state transitions say something about the process. */
function codeLines({ info, content }: Token): string[] {
  const lines = content.split('\n').map(oneLine);
  if (/^\s*stateDiagram/.test(content)) return lines.filter((line) => ARROW.test(line));
  if (!/^(|text|txt|gherkin|feature|cucumber)$/i.test(info.trim())) return [];
  return lines.filter((line) => startsOwnLine(line) || ARROW.test(line));
}

const NUMBER_COLUMN = /^(#|no\.?|step)$/;
const CLAUSE_COLUMN = /^(given|when|then|as an?|i want( to)?|so that)$/;
const FIELD_COLUMNS = ['criteria', 'exceptions', 'preconditions', 'postconditions'];

/** A row reads as one line; a column such as "Acceptance criteria" becomes a field under it. */
function rowLines(header: string[], row: string[][]): Line[] {
  const cells = new Map(header.map((name, index) => [name, row[index]?.join(' ') ?? '']));
  const fields: Line[] = [];
  let text = '';
  let numbered = false;
  for (const [index, name] of header.entries()) {
    const value = cells.get(name) ?? '';
    const role = roleOf(name);
    if (/^[-–—]?$/.test(value) || (role === 'ignored' && !name.endsWith('id'))) continue;
    if (NUMBER_COLUMN.test(name) && /^\d+\.?$/.test(value)) numbered = name === 'step';
    else if (CLAUSE_COLUMN.test(name)) text += `${text && ', '}${name} ${value}`;
    else if (text && role && FIELD_COLUMNS.includes(role) && !/^expected|^result/.test(name)) {
      fields.push({ kind: 'item', text: `${name}:`, level: 2, numbered: false });
      for (const part of row[index] ?? []) {
        const item = part.replace(/^([-•*]|\d+[.)]) /, '');
        fields.push({ kind: 'item', text: item, level: 3, numbered: false });
      }
    } else text += `${text && ': '}${value}`;
  }
  const number = numbered ? Number.parseInt(cells.get('step') ?? '') : undefined;
  const line = text.replace(/^([^\s,]+), /, '$1: ');
  return [{ kind: 'item', text: line, level: 1, numbered, number, cells }, ...fields];
}

function columnName(cell: Token): string {
  const name = rawLines(cell).join(' ');
  return name.replace(/[.…]+$/, '').toLowerCase();
}

/** `item` is the token that opens a list item, if the line is the first in it. */
function placed(line: Pick<Line, 'kind' | 'text'>, listDepth: number, item?: Token): Line {
  const kind = listDepth > 0 ? 'item' : line.kind;
  const level = listDepth + (listDepth > 0 && !item ? 0.5 : 0);
  const number = item?.info ? Number(item.info) : undefined;
  return { kind, text: line.text, level, numbered: number !== undefined, number };
}

export function readLines(text: string): Line[] {
  // Pasted text brings no-break spaces, after which Markdown sees no heading or list.
  const plain = splitFrontMatter(text)
    .body.normalize('NFC')
    .replace(/\p{Zs}/gu, ' ');
  let header: string[] = [];
  const lines = blocksOf(withPlainLists(plain)).flatMap((block): Line[] => {
    const { kind, listDepth } = block;
    if (kind === 'heading') {
      const title = rawLines(block.inline).join(' ');
      return [{ kind, text: title, level: block.level, numbered: false }];
    }
    if (kind === 'paragraph') {
      return paragraphLines(block.inline).map((line, index) =>
        placed(line, listDepth, index === 0 ? block.item : undefined),
      );
    }
    if (kind === 'code') {
      return codeLines(block.token).map((line) => placed({ kind: 'text', text: line }, listDepth));
    }
    if (kind !== 'row') return [];
    if (block.isHeader) header = block.cells.map(columnName);
    return block.isHeader ? [] : rowLines(header, block.cells.map(rawLines));
  });
  return lines
    .map((line) => ({ ...line, text: line.text.replace(/^\[[ xX]\] /, '') }))
    .map((line) => ({ ...line, text: clip(line.text, MAX_LINE_LENGTH) }))
    .filter((line) => line.text !== '');
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/\p{Cs}$| \S{0,20}$/u, '')}…`;
}
