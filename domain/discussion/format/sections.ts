import { missingCloser, openingAt, skipBlank } from './blocks.js';
import type { Passage, Warning } from './entry.js';
import { endsRecord, isRecordStart, readRecordStart, type StoredRecord } from './records.js';

/** The lines between a record's two HTML comments, or a run of lines outside any record. */
export interface Section extends Passage {
  record?: StoredRecord;
}

interface Span {
  record: StoredRecord;
  start: number;
  end: number;
}

/** Records are found by their lines alone, so no slip in the Markdown around them can hide one. */
function findSpans({ lines, line }: Passage, warnings: Warning[]): Span[] {
  const starts = lines.flatMap((text, index) => (isRecordStart(text) ? index : []));
  return starts.flatMap((start, position) => {
    const record = readRecordStart(lines[start] ?? '');
    const candidates = lines.slice(start, starts[position + 1]);
    const length = record ? candidates.findIndex((text) => endsRecord(text, record)) : -1;
    if (record && length > 0) return { record, start, end: start + length };
    const fault = record ? 'has lost its end' : 'is damaged, or from a later release of Plenum';
    warnings.push({
      line: line + start,
      message: `this record ${fault}; it is read as plain text`,
    });
    return [];
  });
}

/** The index of the line after these records that closes the fence, as around a quoted sample. */
function fenceEndAfter(
  lines: string[],
  spans: Span[],
  position: number,
  fence: string,
): number | undefined {
  for (let next = position; next < spans.length; next += 1) {
    const from = (spans[next]?.end ?? 0) + 1;
    const after = lines.slice(from, spans[next + 1]?.start);
    if (skipBlank(after, 0) === after.length) continue;
    const decisive = after.findIndex(
      (text, index) => /^ {0,3}(```|~~~)/.test(text) || openingAt(after, index),
    );
    const closer = after[decisive]?.trim() ?? '';
    return closer.startsWith(fence) && /^(`+|~+)$/.test(closer) ? from + decisive : undefined;
  }
  return undefined;
}

/** Splits a file into records and the text around them. The first and last sections are text. */
export function splitSections(file: Passage, warnings: Warning[]): Section[] {
  const { lines, line } = file;
  const spans = findSpans(file, warnings);
  const sections: Section[] = [];
  const contents = new Map<string, string>();
  let textStart = 0;
  let fenceEnd = -1;
  spans.forEach(({ record, start, end }, position) => {
    const fence = missingCloser(lines.slice(Math.max(textStart, fenceEnd + 1), start));
    if (fence) fenceEnd = fenceEndAfter(lines, spans, position, fence) ?? fenceEnd;
    if (start < fenceEnd) {
      warnings.push({
        line: line + start,
        message: 'this record is inside a code fence and does not count',
      });
      return;
    }
    const inside = lines.slice(start + 1, end);
    const original = contents.get(record.id);
    if (original !== undefined && original !== inside.join('\n')) {
      warnings.push({
        line: line + start,
        message: 'this record reuses an id; it is read as plain text',
      });
      return;
    }
    sections.push({ lines: lines.slice(textStart, start), line: line + textStart });
    textStart = end + 1;
    if (original !== undefined) {
      warnings.push({
        line: line + start,
        message: 'this record repeats an earlier one and counts once',
      });
      return;
    }
    contents.set(record.id, inside.join('\n'));
    sections.push({ record, lines: inside, line: line + start + 1 });
  });
  sections.push({ lines: lines.slice(textStart), line: line + textStart });
  return sections;
}
