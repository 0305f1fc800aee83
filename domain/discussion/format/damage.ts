import { blockTokens } from './blocks.js';
import type { Passage, Warning } from './entry.js';
import { endLabelIn, isRecordStart, readRecordStart } from './records.js';

export const CONFLICT_EDGE = /^(?:<{7}|>{7})(?: |$)/;
const CONFLICT_MIDDLE = /^(?:={7}\s*$|\|{7}(?: |$))/;

export function isConflictMarker(line: string): boolean {
  return CONFLICT_EDGE.test(line) || CONFLICT_MIDDLE.test(line);
}

export function unfinishedMerge(line: number): Warning {
  return {
    line,
    message: "git's conflict markers are here; delete them, and keep both sides",
    holds: true,
  };
}

function fencedLines(lines: string[]): Set<number> {
  const fenced = new Set<number>();
  for (const { type, map } of blockTokens(lines)) {
    if (type !== 'fence' || !map) continue;
    for (let index = map[0]; index < map[1]; index += 1) fenced.add(index);
  }
  return fenced;
}

/** The indexes of the lines that pass the test and are not quoted in a code fence. */
export function unfenced(lines: string[], test: (line: string) => boolean): number[] {
  const found = lines.flatMap((text, index) => (test(text) ? index : []));
  const fenced = fencedLines(found.length > 0 ? lines : []);
  return found.filter((index) => !fenced.has(index));
}

/** Blanks git's markers in the text around records, so that both sides read as they were written. */
export function blankConflictMarkers(texts: Passage[], warnings: Warning[]): void {
  const edges = texts.flatMap(({ lines, line }) =>
    unfenced(lines, (text) => CONFLICT_EDGE.test(text)).map((index) => line + index),
  );
  if (edges[0] === undefined) return;
  warnings.push(unfinishedMerge(edges[0]));
  for (const { lines } of texts) {
    for (const index of unfenced(lines, isConflictMarker)) lines[index] = '';
  }
}

/** The remains of records in a passage that holds no whole one. */
export function brokenRecords({ lines, line }: Passage): Warning[] {
  const remains = unfenced(lines, (text) => isRecordStart(text) || endLabelIn(text) !== undefined);
  return remains.flatMap((index, position) => {
    const text = lines[index] ?? '';
    const followsStart = isRecordStart(lines[remains[position - 1] ?? -1] ?? '');
    if (!isRecordStart(text) && followsStart) return [];
    const message = `this record ${faultOf(text)}; restore it, or delete its plenum: lines to keep it as plain text`;
    return { line: line + index, message, holds: true };
  });
}

function faultOf(text: string): string {
  if (!isRecordStart(text)) return 'has lost its start';
  return readRecordStart(text)
    ? 'has lost its end'
    : 'is damaged, or from a later release of Plenum';
}
