import { diffArrays } from 'diff';
import { readMarkdown } from '../markdown/reading.js';
import { DOCUMENT_NAME } from './layout.js';
import { checksumOf, isSealLine, markOf, piecesOf, readMarks, type Piece } from './seal.js';

/** Lines that someone put between those that Plenum wrote. */
export interface Addition {
  lines: string[];
  /** The headings of Plenum's that they stand under, from the top level down. */
  section: string;
  /** Plenum's line or diagram before them. Undefined at the end of the section, after a blank line. */
  after: string | undefined;
  /** No blank line stands before them, so they go on with a list or a table. */
  isAttached: boolean;
}

/** Past this, the document was rewritten, and comparing it line by line would take long. */
const MOST_CHANGED_LINES = 5000;

/** For each line, the headings that it stands under. `counts` says which headings do. */
function sectionsOf(text: string, counts: (line: number) => boolean = () => true): string[] {
  const { blocks, lineStarts } = readMarkdown(text);
  const headings = new Map(
    blocks.flatMap((block) => (block.kind === 'heading' ? [[block.line, block]] : [])),
  );
  let path: string[] = [];
  return lineStarts.map((_, line) => {
    const heading = counts(line) ? headings.get(line) : undefined;
    // The title names the product, which may be renamed.
    if (heading)
      path =
        heading.level === 1 ? [] : [...path.slice(0, heading.level - 2), heading.inline.content];
    return path.join('\n');
  });
}

/** `isEdited` says that a line of Plenum's was changed or removed, which cannot be carried over. */
export function readAdditions(text: string): { additions: Addition[]; isEdited: boolean } {
  const sealed = readMarks(text);
  const lines = text.split(/\r\n?|\n/);
  const pieces = piecesOf(text);
  const changes =
    sealed && diffArrays(sealed.marks, pieces.map(markOf), { maxEditLength: MOST_CHANGED_LINES });
  if (!changes) return { additions: [], isEdited: true };

  const own: Piece[] = [];
  const runs: {
    previous?: Piece | undefined;
    first: number;
    last: number;
    next?: Piece | undefined;
  }[] = [];
  let position = 0;
  for (const [index, { added, removed, count }] of changes.entries()) {
    if (removed) continue;
    const run = pieces.slice(position, position + count);
    const [previous, next] = [pieces[position - 1], pieces[position + count]];
    if (!added) for (const piece of run) own.push(piece);
    else if (!changes[index - 1]?.removed)
      runs.push({ previous, first: run[0]?.first ?? 0, last: run.at(-1)?.last ?? 0, next });
    position += count;
  }

  const ownLines = new Set(own.map(({ first }) => first));
  // The front matter is written anew as a whole.
  const bodyStart = readMarkdown(text).blocks.find(({ line }) => ownLines.has(line))?.line ?? 0;
  const sections = sectionsOf(text, (line) => ownLines.has(line));
  const additions = runs
    .filter(({ first }) => first >= bodyStart)
    .map(({ previous, first, last, next }) => {
      const isAttached = first - 1 === previous?.last;
      const endsSection = next === undefined || sections[next.first] !== sections[first];
      return {
        lines: lines.slice(first, last + 1).filter((line) => !isSealLine(line)),
        section: sections[first] ?? '',
        after: endsSection && !isAttached ? undefined : previous?.text,
        isAttached,
      };
    });
  const isWhole = checksumOf(own.map((piece) => piece.text)) === sealed.checksum;
  return { additions, isEdited: !isWhole || additions.length < runs.length };
}

/** What moves with any change of the PRD: a step's number, a cited line, a date, a diagram's content. */
const MOVING = /^\d+\. |\blines? \d+|\d{4}-\d\d-\d\d|\n[^]*/g;

/** The piece that an addition stood after, if it is still there and no other could be taken for it. */
function anchorAmong(pieces: Piece[], after: string): Piece | undefined {
  const bare = (text: string): string => text.replace(MOVING, '');
  const alike = pieces.filter(({ text }) => bare(text) === bare(after));
  return alike.find(({ text }) => text === after) ?? (alike.length === 1 ? alike[0] : undefined);
}

/** Puts each addition where it stood. `warnings` tells of those whose place is gone. */
export function withAdditions(
  generated: string,
  additions: Addition[],
): { text: string; warnings: string[] } {
  if (additions.length === 0) return { text: generated.trimEnd(), warnings: [] };
  const lines = generated.trimEnd().split('\n');
  const sections = sectionsOf(generated).slice(0, lines.length);
  const pieces = piecesOf(generated);
  const warnings = new Set<string>();
  const below = lines.map((): string[] => []);
  const strays = new Map<string, string[]>();
  for (const { lines: added, section, after, isAttached } of additions) {
    const end = lines.findLastIndex((line, index) => line !== '' && sections[index] === section);
    const own = pieces.filter(({ first }) => sections[first] === section);
    const anchor = (after && anchorAmong(own, after)?.last) || -1;
    const blockEnd = lines.findIndex((_, index) => index >= anchor && !lines[index + 1]);
    const name = section.split('\n').at(-1) ?? '';
    if (end < 0)
      warnings.add(
        `The section "${name}" is gone, so what was added to it is now at the end of ${DOCUMENT_NAME}.`,
      );
    else if (after && anchor < 0)
      warnings.add(
        `A line in "${name}" has changed, so what was added below it is now at the end of that section.`,
      );
    if (end < 0) strays.set(name, [...(strays.get(name) ?? []), '', ...added]);
    else if (anchor >= 0 && isAttached) below[anchor]?.push(...added);
    else below[anchor < 0 ? end : blockEnd]?.push('', ...added);
  }
  const kept = [...strays].flatMap(([name, added]) => [
    '',
    `## Added by hand under “${name}”`,
    ...added,
  ]);
  const text = [...lines.flatMap((line, index) => [line, ...(below[index] ?? [])]), ...kept].join(
    '\n',
  );
  return { text, warnings: [...warnings] };
}
