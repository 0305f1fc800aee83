import { oneLine } from '../../markdown.js';
import { agentKey } from '../../people.js';
import { rejectAmong, votesIn } from '../written-vote.js';
import {
  blockTokens,
  isBlank,
  NAME_LINE,
  opaqueLines,
  openingAt,
  RULE,
  skipBlank,
  splitLines,
} from './blocks.js';
import type { CommentEntry, Entry, Passage, Warning } from './entry.js';
import { type Head, readHead } from './header.js';
import { hiddenByMarkdown } from './hidden.js';
import { readLineForm } from './line-form.js';
import { withoutPrinted } from './line-prints.js';
import { reveal } from './protect.js';
import type { CommentRecord, StoredRecord } from './records.js';
import { splitSections } from './sections.js';

const VOTE_LINE = /^VOTE: (\w+)\s*$/;

/** A record that is no comment, with the line on which it starts. */
type Note<Kind> = Extract<StoredRecord, { kind: Kind }> & { line: number };
export type Call = Note<'call'>;

/** A file's structure: who wrote what, in order. What the comments say is not yet read. */
export interface Thread {
  head: Head;
  /** The text that belongs to no comment. In a file with the header, only the first is the proposal. */
  prose: Passage[];
  entries: Entry[];
  calls: Call[];
  edits: Note<'edit'>[];
  callouts: Note<'callout'>[];
  /** Whether the line form takes this for a name, whatever it looks like. */
  isKnownName(name: string): boolean;
  /** The lines after the last record, which an append has to follow. */
  tail: string[];
  warnings: Warning[];
}

/** `knownNames` and the listed participants are names in the line form, whatever they look like. */
export function readThread(text: string, knownNames: string[] = []): Thread {
  const head = readHead(text);
  const known = new Set([...knownNames, ...head.participants].map(agentKey));
  const isKnownName = (name: string): boolean => known.has(agentKey(name));
  const file = {
    lines: splitLines(text.slice(head.end)),
    line: splitLines(text.slice(0, head.end)).length,
  };
  const warnings = [...head.warnings];
  const sections = splitSections(file, warnings);
  const prose: Passage[][] = [];

  const entries = sections.flatMap(({ record, ...passage }, position): Entry[] => {
    if (record?.kind === 'comment') return [recordedComment(record, passage, warnings)];
    if (record?.kind === 'phase' || record?.kind === 'status')
      return [{ kind: 'change', record, line: passage.line - 1 }];
    if (record) return [];
    if (prose.length > 0 && passage.lines.every(isBlank)) return [];
    for (const warning of hiddenByMarkdown(passage, position < sections.length - 1)) {
      warnings.push(warning);
    }
    const { lead, comments } = readBlockForm(passage);
    const lineForm = head.hasHeader
      ? { comments: [], rest: [lead] }
      : readLineForm(lead, isKnownName);
    prose.push(lineForm.rest);
    return [...lineForm.comments, ...comments];
  });
  const notes = <Kind extends StoredRecord['kind']>(kind: Kind): Note<Kind>[] =>
    sections.flatMap(({ record, line }) =>
      record?.kind === kind ? ({ ...record, line: line - 1 } as Note<Kind>) : [],
    );
  return {
    head,
    prose: prose.flat(),
    entries,
    calls: notes('call'),
    edits: notes('edit'),
    callouts: notes('callout'),
    isKnownName,
    tail: sections.at(-1)?.lines ?? [],
    warnings,
  };
}

export function hasRecord({ entries, calls, edits, callouts }: Thread, id: string): boolean {
  return [...entries.map(({ record }) => record), ...calls, ...edits, ...callouts].some(
    (record) => record?.id === id,
  );
}

/** Without the blank lines around it, nor the rule that some tools put below each comment. */
export function trimPassage({ lines, line }: Passage): Passage {
  const start = skipBlank(lines, 0);
  const end = lines.findLastIndex((text) => !isBlank(text) && !RULE.test(text)) + 1;
  return { lines: lines.slice(start, end), line: line + start };
}

function readBlockForm({ lines, line }: Passage): { lead: Passage; comments: CommentEntry[] } {
  const candidates = lines.flatMap((_, index) => {
    const opening = openingAt(lines, index);
    return opening ? { ...opening, index } : [];
  });
  const opaque = opaqueLines(candidates.length > 0 ? blockTokens(lines) : []);
  const openings = candidates.filter(({ index }) => !opaque.has(index));
  const comments = openings.map(({ author, nameIndex }, position): CommentEntry => {
    const body = trimPassage({
      lines: lines.slice(nameIndex + 1, openings[position + 1]?.index),
      line: line + nameIndex + 1,
    });
    return {
      kind: 'comment',
      author: oneLine(author),
      body: body.lines.join('\n').trimEnd(),
      line: line + nameIndex,
      bodyLine: body.line,
    };
  });
  return { lead: { lines: lines.slice(0, openings[0]?.index), line }, comments };
}

/** A merge with a comment that was written by hand can leave that comment's REJECT in a record. */
function foreignReject(
  { lines: prints, vote }: CommentRecord,
  lines: string[],
): number | undefined {
  const voteLine = vote && `VOTE: ${vote}`;
  const hasTwoNames = lines.filter((text) => NAME_LINE.test(text)).length > 1;
  if (!hasTwoNames && !lines.some((text) => text !== voteLine && /vote/i.test(text)))
    return undefined;
  // Without prints, only a second name shows that something was folded in.
  if (!prints && (!hasTwoNames || vote === 'REJECT')) return undefined;
  const foreign = prints ? withoutPrinted(lines, prints) : lines;
  const reject = rejectAmong(votesIn(foreign.join('\n')))?.line;
  // Git keeps a line that both sides have only once, so two names may share one REJECT.
  const sharer = vote === 'REJECT' ? foreign.findIndex((text) => NAME_LINE.test(text)) : -1;
  return reject ?? (sharer === -1 ? undefined : sharer);
}

function recordedComment(
  record: CommentRecord,
  { lines, line }: Passage,
  warnings: Warning[],
): CommentEntry {
  const nameIndex = openingAt(lines, skipBlank(lines, 0))?.nameIndex ?? -1;
  const start = skipBlank(lines, nameIndex + 1);
  const last = lines.findLastIndex((text) => !isBlank(text));
  const shownVote = VOTE_LINE.exec(lines[last] ?? '')?.[1] ?? null;
  const foreign = foreignReject(record, lines);
  // A last line such as `VOTE: MAYBE` that came with the comment is no later change to it.
  const isAsSent =
    !record.vote &&
    !!record.lines &&
    isBlank(withoutPrinted(lines.slice(last, last + 1), record.lines)[0]);
  if (foreign !== undefined) {
    warnings.push({
      line: line + foreign,
      message: `this may be a REJECT, but inside a record of ${record.author} it does not count; move it to a comment of its own, or delete it`,
      holds: true,
    });
  } else if (shownVote !== record.vote && !record.kept && !isAsSent) {
    warnings.push({
      line: line + last,
      message: `the vote recorded with this comment is ${record.vote ?? 'none'}; to change it, add a new comment`,
    });
  }
  // Plenum escapes every opening in a comment's text, so this one was typed in later.
  const typedIn = lines.findIndex((_, index) => index >= start && openingAt(lines, index));
  if (typedIn !== -1) {
    warnings.push({
      line: line + typedIn,
      message: `this comment is inside the record of ${record.author} and does not count; move it below the plenum:end line`,
    });
  }
  const end = shownVote !== null && shownVote === record.vote ? last : last + 1;
  return {
    kind: 'comment',
    record,
    author: record.author,
    body: reveal(lines.slice(start, end).join('\n').trimEnd(), record.agent),
    line: line + nameIndex,
    bodyLine: line + start,
  };
}
