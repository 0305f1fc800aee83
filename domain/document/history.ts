import { escapeMarkdown } from '../markdown.js';
import { lineAt, offsetOf } from '../markdown/reading.js';
import { ancestry, lineEndOf, type Outline, outlineOf, plainText, type Row } from './outline.js';

const HISTORY =
  /^(?:(?:version|revision|document|change) history|change ?log|revisions)$|^(?:版本|修订|变更)(?:历史|记录)$/;

export interface HistoryEntry {
  version: string;
  date: string;
  author: string;
  note: string;
}

const COLUMNS: [keyof HistoryEntry, RegExp][] = [
  ['date', /date|when|日期/i],
  ['version', /^ver|^rev|版本/i],
  ['author', /author|\bby\b|who|editor|作者|人$/i],
  ['note', /change|descr|summary|note|comment|detail|内容|说明/i],
];

interface HistoryTable {
  header: Row;
  rows: Row[];
  columns: (keyof HistoryEntry | undefined)[];
  versions: string[];
}

function historyTable(outline: Outline): HistoryTable | undefined {
  const [header, ...later] = outline.blocks.filter(
    (block): block is Row =>
      block.kind === 'row' && ancestry(block.heading).some(({ key }) => HISTORY.test(key)),
  );
  if (!header) return undefined;
  const nextTable = later.findIndex(({ isHeader }) => isHeader);
  const rows = nextTable === -1 ? later : later.slice(0, nextTable);
  const columns = header.cells.map(
    (cell) => COLUMNS.find(([, pattern]) => pattern.test(plainText(cell)))?.[0],
  );
  const versions = rows.map(({ cells }) => plainText(cells[columns.indexOf('version')] ?? ''));
  return { header, rows, columns, versions };
}

/** The highest version in the Version History table. */
export function versionInHistory(outline: Outline): string | undefined {
  return historyTable(outline)
    ?.versions.flatMap((cell) => /^v?(\d+(?:\.\d+)*)(?:$|\s)/i.exec(cell)?.[1] ?? [])
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .at(-1);
}

/** Adds a row to the Version History table, at its newest end. Without one, nothing changes. */
export function addHistoryRow(text: string, entry: HistoryEntry): string {
  const outline = outlineOf(text);
  const table = historyTable(outline);
  if (!table) return text;
  const { header, rows, columns, versions } = table;
  const [first = '', last = first] = [versions[0], versions.at(-1)];
  const isNewestFirst = first.localeCompare(last, 'en', { numeric: true }) > 0;
  const values = { ...entry, version: /^v\d/.test(last) ? `v${entry.version}` : entry.version };
  const cells = columns.map((column) => (column ? escapeMarkdown(values[column]) : ''));

  const ruleLine = header.line + 1;
  const lineBefore = isNewestFirst ? ruleLine : (rows.at(-1)?.line ?? ruleLine);
  const indent = /^[\s>]*/.exec(lineAt(outline, ruleLine))?.[0] ?? '';
  const at = offsetOf(outline, lineBefore) + lineAt(outline, lineBefore).length;
  const row = `${lineEndOf(text)}${indent}| ${cells.join(' | ')} |`;
  return text.slice(0, at) + row + text.slice(at);
}
