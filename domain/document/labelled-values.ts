import { lineAt } from '../markdown/reading.js';
import type { Block, Outline } from './outline.js';

/** Room for the longest roster; anything longer is prose. */
const MAX_FIELD_LINE = 10_000;

export interface Span {
  start: number;
  end: number;
}

/** A label and the place of its value, within one line. */
export interface LabelledValue extends Span {
  label: string;
  /** Bold, or in a table: set apart from prose. */
  marked: boolean;
}

export const LINE_MARKS = /^(?:[\s>]|[-*+•]\s|\d+[.)]\s|#+\s|\p{Extended_Pictographic}|\uFE0F)*/u;
const BOLD_LABEL = /(\*\*|__)([^*_:：]{1,40})(?:[:：] ?\1|\1 ?[:：])/g;
const FIRST_PLAIN_LABEL = /^([*_]?)([^*_:：|`]{1,40})(?:[:：]\1|\1[:：])/;
const LATER_PLAIN_LABEL = /(?<=[|·•]\s|<br>|<br\/>|<br \/>)()(\p{L}[\p{L} ]{0,30})[:：](?=\s)/gu;
const AFTER_VALUE = /(?:[|·•,;\\]|<br ?\/?>|\s[—–/-]|&nbsp;)$/i;
const WRAPPED = /^(\*\*|__|`|\*|_)((?:(?!\1).)+)\1$/;

export function valuesOn(outline: Outline, block: Block, line: number): LabelledValue[] {
  const text = lineAt(outline, line);
  if (text.length > MAX_FIELD_LINE) return [];
  if (block.kind === 'row') {
    return block.isHeader || block.cells.length !== 2 ? [] : labelledCell(text);
  }
  if (block.kind === 'paragraph') return labelledValues(text);
  const values = block.level === 1 ? [] : labelledValues(text);
  return values.flatMap((value) =>
    value.end > value.start ? { ...value, marked: block.level === 2 } : [],
  );
}

/** Finds `**Label:** value`, `**Label**: value` and `Label: value`, also several on a line. */
export function labelledValues(line: string): LabelledValue[] {
  const indent = LINE_MARKS.exec(line)?.[0].length ?? 0;
  const text = line.slice(indent);
  const whole = WRAPPED.exec(text.trimEnd());
  if (whole?.[1] && whole[2] && whole[1] !== '`') {
    // The whole line is emphasised, as in `**Status: Draft**`.
    const offset = indent + whole[1].length;
    const inside = valuesIn(whole[2]).filter(({ start, end }) => end > start);
    if (inside.length > 0) return inside.map((value) => shifted(value, offset));
  }
  return valuesIn(text).map((value) => shifted(value, indent));
}

/** The two cells of a table row, if it has two. */
export function labelledCell(line: string): LabelledValue[] {
  const [label, value] = cellsOf(line);
  if (!label || !value) return [];
  const { start, end } = valueIn(line, value.start, value.end);
  return [{ label: line.slice(label.start, label.end), marked: true, start, end }];
}

export function cellsOf(line: string): Span[] {
  const indent = /^[\s>]*\|?/.exec(line)?.[0].length ?? 0;
  const bars = Array.from(line.slice(indent).matchAll(/(?<!\\)\|/g), (bar) => indent + bar.index);
  return [indent - 1, ...bars].map((bar, at) => ({ start: bar + 1, end: bars[at] ?? line.length }));
}

/** The part of `text` from `from` to `to`, less the spaces, separators and emphasis around it. */
export function valueIn(text: string, from: number, to: number): Span {
  const [uncommented = ''] = text.slice(from, to).split('<!--');
  const value = uncommented.trim().replace(AFTER_VALUE, '').trimEnd();
  if (value === '') return { start: from, end: from };
  const start = from + uncommented.length - uncommented.trimStart().length;
  const wrapper = WRAPPED.exec(value)?.[1]?.length ?? 0;
  return { start: start + wrapper, end: start + value.length - wrapper };
}

function valuesIn(text: string): LabelledValue[] {
  const bold = [...text.matchAll(BOLD_LABEL)];
  const first = bold[0]?.index === 0 ? undefined : FIRST_PLAIN_LABEL.exec(text);
  if (first === null) return [];
  const labels = [...(first ? [first] : []), ...bold, ...text.matchAll(LATER_PLAIN_LABEL)];
  labels.sort((a, b) => a.index - b.index);
  return labels.map((match, index) => ({
    label: match[2] ?? '',
    marked: match[1]?.length === 2,
    ...valueIn(text, match.index + match[0].length, labels[index + 1]?.index ?? text.length),
  }));
}

function shifted(value: LabelledValue, offset: number): LabelledValue {
  return { ...value, start: value.start + offset, end: value.end + offset };
}
