import { lineAt, offsetOf } from '../markdown/reading.js';
import { headingsMeant } from './heading.js';
import { type Heading, type Outline, outlineOf } from './outline.js';

export interface Section {
  /** Unique in the document: a heading that recurs is led by its parent's, as in `Story 1 > Notes`. */
  heading: string;
  level: number;
  /** Its Markdown with LF line ends, subsections included. */
  body: string;
}

/** A section and the place of its body in the document's text. */
export interface PlacedSection extends Section {
  start: number;
  end: number;
  headingLine: number;
}

const BLANK_OR_RULE = /^(?:-{3,}|\*{3,}|_{3,})?$/;

/** Every section below the title, in order. */
export function readSections(text: string): Section[] {
  return sectionsOf(outlineOf(text)).map(({ heading, level, body }) => ({ heading, level, body }));
}

/** Case and emoji do not matter, and a number may be left out, as long as only one section fits. */
export function findSection(text: string, heading: string): Section | undefined {
  return sectionNamed(readSections(text), heading);
}

export function sectionNamed<Found extends Section>(
  sections: Found[],
  heading: string,
): Found | undefined {
  const names = sections.map((section) => section.heading);
  const [name, another] = headingsMeant(names, heading);
  return another === undefined ? sections.find((section) => section.heading === name) : undefined;
}

export function sectionsOf(outline: Outline): PlacedSection[] {
  const headings = withoutTitle(outline.headings);
  const names = uniqueNames(headings);
  return headings.map((heading, index) => {
    let next = index + 1;
    while ((headings[next]?.level ?? 0) > heading.level) next += 1;
    const { start, end } = bodyRange(outline, heading.end, headings[next]?.line);
    const body = outline.text.slice(start, end).replace(/\r\n?/g, '\n');
    const name = names[index] ?? heading.text;
    return { heading: name, level: heading.level, body, start, end, headingLine: heading.line };
  });
}

/** The title stands over the whole document, so it is no section. */
function withoutTitle(headings: Heading[]): Heading[] {
  const [first, ...rest] = headings;
  const isTitle = first?.level === 1 || rest.every(({ level }) => level > (first?.level ?? 0));
  return isTitle && (first?.level === 1 || rest.length > 0) ? rest : headings;
}

function uniqueNames(headings: Heading[]): string[] {
  const counts = new Map<string, number>();
  for (const { text } of headings) counts.set(text, (counts.get(text) ?? 0) + 1);
  const used = new Map<string, number>();
  return headings.map(({ text, parent }) => {
    const name = counts.get(text) !== 1 && parent?.parent ? `${parent.text} > ${text}` : text;
    const occurrence = (used.get(name) ?? 0) + 1;
    used.set(name, occurrence);
    return occurrence === 1 ? name : `${name} (${occurrence})`;
  });
}

/** Without the blank lines around the body, or the rule that parts it from the next section. */
function bodyRange(
  outline: Outline,
  from: number,
  to = outline.lineStarts.length,
): { start: number; end: number } {
  let [first, last] = [from, to - 1];
  while (last >= first && BLANK_OR_RULE.test(lineAt(outline, last).trim())) last -= 1;
  while (first <= last && lineAt(outline, first).trim() === '') first += 1;
  const end = offsetOf(outline, last) + lineAt(outline, last).length;
  return { start: first > last ? end : offsetOf(outline, first), end };
}
