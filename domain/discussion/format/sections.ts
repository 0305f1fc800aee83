import { missingCloser, openingAt, skipBlank } from './blocks.js';
import { blankConflictMarkers, brokenRecords } from './damage.js';
import type { Passage, Warning } from './entry.js';
import type { StoredRecord } from './records.js';
import { type Cluster, findClusters, untangle } from './spans.js';

/** The lines between a record's two HTML comments, or a run of lines outside any record. */
export interface Section extends Passage {
  record?: StoredRecord;
}

/** The index of the line after these records that closes the fence, as around a quoted sample. */
function fenceEndAfter(
  lines: string[],
  clusters: Cluster[],
  position: number,
  fence: string,
): number | undefined {
  for (let next = position; next < clusters.length; next += 1) {
    const from = (clusters[next]?.end ?? 0) + 1;
    const after = lines.slice(from, clusters[next + 1]?.start);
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
  const clusters = findClusters(lines);
  const sections: Section[] = [];
  const contents = new Map<string, string>();
  let textStart = 0;
  let fenceEnd = -1;
  clusters.forEach((cluster, position) => {
    const { start, end } = cluster;
    const fence = missingCloser(lines.slice(Math.max(textStart, fenceEnd + 1), start));
    if (fence) fenceEnd = fenceEndAfter(lines, clusters, position, fence) ?? fenceEnd;
    if (start < fenceEnd) {
      warnings.push({
        line: line + start,
        message: 'this record is inside a code fence and does not count',
      });
      return;
    }
    sections.push({ lines: lines.slice(textStart, start), line: line + textStart });
    textStart = end + 1;
    for (const { record, ...inside } of untangle(cluster, file, warnings)) {
      const content = inside.lines.join('\n');
      const original = contents.get(record.id);
      if (original === undefined) {
        contents.set(record.id, content);
        sections.push({ record, ...inside });
      } else if (original === content) {
        const message = 'this record repeats an earlier one and counts once';
        warnings.push({ line: inside.line - 1, message });
      } else {
        const message =
          'this record reuses an id; delete it, or only its plenum: lines to keep it as plain text';
        warnings.push({ line: inside.line - 1, message, holds: true });
        sections.push(inside);
      }
    }
  });
  sections.push({ lines: lines.slice(textStart), line: line + textStart });

  const texts = sections.filter(({ record }) => !record);
  blankConflictMarkers(texts, warnings);
  for (const warning of texts.flatMap(brokenRecords)) warnings.push(warning);
  return sections;
}
