import { diffArrays } from 'diff';
import { readMarkdown } from '../markdown/reading.js';
import { checksumOf, isSealLine, markOf, readMarks } from './seal.js';

/** Lines that someone put between those that Plenum wrote. */
export interface Addition {
  lines: string[];
  /** The headings of Plenum's that they stand under, from the top level down. */
  section: string;
  /** Plenum's line before them. Undefined at the end of the section, after a blank line. */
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
  const filled = [...lines.entries()].filter(([, line]) => line.trim() !== '' && !isSealLine(line));
  const changes =
    sealed &&
    diffArrays(
      sealed.marks,
      filled.map(([, line]) => markOf(line)),
      { maxEditLength: MOST_CHANGED_LINES },
    );
  if (!changes) return { additions: [], isEdited: true };

  const own = new Set<number>();
  const runs: { previous: number; first: number; last: number; next: number | undefined }[] = [];
  let position = 0;
  for (const [index, { added, removed, count }] of changes.entries()) {
    if (removed) continue;
    const numbers = filled.slice(position, position + count).map(([number]) => number);
    const [previous = 0, next] = [filled[position - 1]?.[0], filled[position + count]?.[0]];
    if (!added) for (const number of numbers) own.add(number);
    else if (!changes[index - 1]?.removed)
      runs.push({ previous, first: numbers[0] ?? 0, last: numbers.at(-1) ?? 0, next });
    position += count;
  }

  // The front matter and the diagrams are written anew as a whole.
  const { blocks } = readMarkdown(text);
  const isInside = (number: number): boolean =>
    number < (blocks.find(({ line }) => own.has(line))?.line ?? 0) ||
    blocks.some(
      ({ kind, line, end }) => kind === 'code' && own.has(line) && line < number && number < end,
    );
  const sections = sectionsOf(text, (line) => own.has(line));
  const additions = runs
    .filter(({ first }) => !isInside(first))
    .map(({ previous, first, last, next }) => {
      const isAttached = first === previous + 1;
      const endsSection = next === undefined || sections[next] !== sections[first];
      return {
        lines: lines.slice(first, last + 1).filter((line) => !isSealLine(line)),
        section: sections[first] ?? '',
        after: endsSection && !isAttached ? undefined : lines[previous],
        isAttached,
      };
    });
  const isWhole = checksumOf([...own].map((number) => lines[number] ?? '')) === sealed.checksum;
  return { additions, isEdited: !isWhole || additions.length < runs.length };
}

/** Line numbers and the date move with every change of the PRD. */
function isSameLine(one: string, other: string | undefined): boolean {
  const bare = (line: string): string => line.replace(/\d+/g, '').trim();
  return other !== undefined && bare(one) === bare(other);
}

/** Puts each addition where it stood. `strays` names the sections that are gone. */
export function withAdditions(
  generated: string,
  additions: Addition[],
): { text: string; strays: string[] } {
  const lines = generated.trimEnd().split('\n');
  const sections = sectionsOf(generated).slice(0, lines.length);
  const below = lines.map((): string[] => []);
  const strays = new Map<string, string[]>();
  for (const { lines: added, section, after, isAttached } of additions) {
    const end = lines.findLastIndex((line, index) => line !== '' && sections[index] === section);
    const anchor = lines.findIndex(
      (line, index) => sections[index] === section && isSameLine(line, after),
    );
    const blockEnd = lines.findIndex((_, index) => index >= anchor && !lines[index + 1]);
    const name = section.split('\n').at(-1) ?? '';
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
  return { text, strays: [...strays.keys()] };
}
