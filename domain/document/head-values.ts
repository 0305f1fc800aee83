import { lineAt } from '../markdown/reading.js';
import type { Convention } from './convention.js';
import {
  cellsOf,
  labelledCell,
  type LabelledValue,
  LINE_MARKS,
  valueIn,
} from './labelled-values.js';
import { labelKey, labelsOf } from './labels.js';
import type { Outline, Row } from './outline.js';

/** `Status · Approved`, `**Status** Approved`, or `**Status**` with its value below. */
const LOOSE_LABEL =
  /^(?:(\p{L}[\p{L} ]{0,30}) [·—–-] |\*\*(\p{L}[\p{L} ]{0,30})\*\*(?!\s*[:：])(?: [·—–-])?(?= |$))/u;
/** "Supersedes [4. Paper tickets](…)" needs no colon. */
const RELATION =
  /^(?:this \w+ (?:is |was |has been )?)?[*_]*((?:super[sc]ede[sd]|replace[sd])(?:\sby)?)[*_]*\s/i;

/** The forms of a field that would be taken for prose or data anywhere but in the head. */
export function headValuesOn(
  outline: Outline,
  index: number,
  line: number,
  convention: Convention,
): LabelledValue[] {
  const [block, text] = [outline.blocks[index], lineAt(outline, line)];
  if (block?.kind === 'row') return tableValues(outline, block, index, convention);
  if (block?.kind !== 'paragraph') return [];
  const indent = LINE_MARKS.exec(text)?.[0].length ?? 0;
  const isMidSentence = line > block.line && /^[*_]*\p{Ll}/u.test(text.slice(indent));
  const relation = isMidSentence ? null : RELATION.exec(text.slice(indent));
  const match = relation ?? LOOSE_LABEL.exec(text.slice(indent));
  if (!match) return [];
  const value = valueIn(text, indent + match[0].length, text.length);
  const label = match[1] ?? match[2] ?? '';
  // A bare bold word is as often a small heading over prose.
  const isField = value.end > value.start || labelKey(label) === 'status';
  return isField ? [{ label, marked: false, ...value }] : [];
}

/** A table of one row has its labels above, and one of two columns may start with a field. */
function tableValues(
  outline: Outline,
  row: Row,
  index: number,
  convention: Convention,
): LabelledValue[] {
  const [above, below] = [outline.blocks[index - 1], outline.blocks[index + 1]];
  const text = lineAt(outline, row.line);
  const isLabel = (cell = ''): boolean => labelsOf(convention)(labelKey(cell)).length > 0;
  if (row.isHeader) {
    const isSeparate = below?.kind !== 'row' || below.isHeader;
    const isField = row.cells.length === 2 && !isLabel(row.cells[1]);
    return isField && (isSeparate || isLabel(below.cells[0]) || /^\*\*/.test(below.cells[0] ?? ''))
      ? labelledCell(text)
      : [];
  }
  const isOnlyRow = below?.kind !== 'row' || below.isHeader;
  if (above?.kind !== 'row' || !above.isHeader || !isOnlyRow) return [];
  // Without a Status among them, the row is as likely one of a version history.
  const labels = above.cells.flatMap((cell) => labelsOf(convention)(labelKey(cell)));
  if (labels.length < 2 || !labels.includes('status')) return [];
  return cellsOf(text).map(({ start, end }, column) => ({
    label: above.cells[column] ?? '',
    marked: true,
    ...valueIn(text, start, end),
  }));
}
