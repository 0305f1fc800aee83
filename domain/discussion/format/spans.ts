import { isBlank } from './blocks.js';
import { isConflictMarker, unfinishedMerge } from './damage.js';
import type { Passage, Warning } from './entry.js';
import { linesWithPrints } from './line-prints.js';
import {
  endLabel,
  endLabelIn,
  isRecordStart,
  readRecordStart,
  type StoredRecord,
} from './records.js';

/** The visible line of a record that is no comment. */
const NOTE = /^_.*_\s*$/;

/** A record, with the indexes of its two HTML comments. */
interface Span {
  record: StoredRecord;
  start: number;
  end: number;
}

/** One record, or several that a merge has folded into each other. */
export interface Cluster {
  spans: Span[];
  start: number;
  end: number;
}

export interface RecordSection extends Passage {
  record: StoredRecord;
}

/** Records are found by their lines alone, so no slip in the Markdown around them can hide one. */
export function findClusters(lines: string[]): Cluster[] {
  const open = new Map<string, Omit<Span, 'end'>>();
  const spans: Span[] = [];
  lines.forEach((text, index) => {
    const record = isRecordStart(text) && readRecordStart(text);
    if (record) open.set(endLabel(record.id), { record, start: index });
    const label = endLabelIn(text);
    const opened = label !== undefined && open.get(label);
    if (!opened) return;
    spans.push({ ...opened, end: index });
    open.delete(label);
  });

  const clusters: Cluster[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = clusters.at(-1);
    if (last && span.start < last.end) {
      last.spans.push(span);
      last.end = Math.max(last.end, span.end);
    } else clusters.push({ spans: [span], start: span.start, end: span.end });
  }
  return clusters;
}

function isRecordLine(text: string): boolean {
  return isRecordStart(text) || endLabelIn(text) !== undefined;
}

/** Gives each record of the cluster its own lines. */
export function untangle(cluster: Cluster, file: Passage, warnings: Warning[]): RecordSection[] {
  const inside = ({ start, end }: Span | Cluster): string[] => file.lines.slice(start + 1, end);
  const sectionOf = ({ record, start }: Span, lines: string[]): RecordSection => ({
    record,
    lines,
    line: file.line + start + 1,
  });
  const { spans } = cluster;
  if (!inside(cluster).some(isRecordLine))
    return spans.map((span) => sectionOf(span, inside(span)));

  const owned = spans.map((span) => ownLines(span.record, inside(span)));
  const edges = spans.flatMap(({ start, end }) => [file.lines[start], file.lines[end]]);
  const claimed = new Set([...edges, ...owned.flat()].map((text) => text?.trimEnd()));
  const left = inside(cluster).filter((text) => !isBlank(text) && !claimed.has(text.trimEnd()));
  const line = file.line + cluster.start;
  if (left.some(isConflictMarker)) warnings.push(unfinishedMerge(line));
  if (owned.includes(undefined) || !left.every(isConflictMarker)) {
    const message =
      'the records here are mixed up, as by a merge; put the text of each between its own two plenum: lines';
    warnings.push({ line, message, holds: true });
  }
  return spans.map((span, index) => sectionOf(span, owned[index] ?? likelyLines(inside(span))));
}

function ownLines(record: StoredRecord, lines: string[]): string[] | undefined {
  if (record.kind !== 'comment') return lines.filter((text) => NOTE.test(text));
  return record.lines === undefined ? undefined : linesWithPrints(lines, record.lines);
}

/** Without prints, a record's text is most likely what stands just above its end. */
function likelyLines(lines: string[]): string[] {
  const unmarked = lines.filter((text) => !isConflictMarker(text));
  return unmarked.slice(unmarked.findLastIndex(isRecordLine) + 1);
}
