// Authors show structure in ways that Markdown does not read as such.
import type { Line } from './lines.js';
import { roleOf } from './roles.js';

const LOWEST_HEADING = 6;

function isBoldChapter({ number, lead = '' }: Line): boolean {
  return number !== undefined && lead.startsWith(`${number}. `);
}

/** A PRD without headings has its chapters in bold, as in `**2. Goals**`. */
export function withBoldChapters(lines: Line[]): Line[] {
  const named = lines.filter((line) => isBoldChapter(line) && roleOf(line.lead ?? '', true));
  if (named.length < 2 || lines.filter(({ kind }) => kind === 'heading').length > 2) return lines;
  return lines.flatMap((own): Line[] => {
    const { text, line, lead = '' } = own;
    if (!isBoldChapter(own)) return [own];
    const rest = text.slice(lead.replace(/^\d+\. /, '').length).replace(/^[\s:]+/, '');
    const heading: Line = { kind: 'heading', text: lead, line, level: LOWEST_HEADING };
    return rest ? [heading, { kind: 'text', text: rest, line, level: 0 }] : [heading];
  });
}

/** Bullets belong to the number above them if it ends in a colon, or the count goes on below. */
export function withSubBullets(lines: Line[]): Line[] {
  const moved = new Set<Line>();
  for (const [index, step] of lines.entries()) {
    if (step.number === undefined || moved.has(step)) continue;
    const isUnder = (line: Line | undefined): boolean =>
      line?.kind === 'item' &&
      (line.level > step.level || (line.level === step.level && line.number === undefined));
    if (!isUnder(lines[index + 1]) || lines[index + 1]?.level !== step.level) continue;
    let end = index + 1;
    while (isUnder(lines[end])) end += 1;
    if (/[:：]$/.test(step.text) || lines[end]?.number === step.number + 1)
      for (const line of lines.slice(index + 1, end)) moved.add(line);
  }
  return lines.map((line) => (moved.has(line) ? { ...line, level: line.level + 1 } : line));
}
