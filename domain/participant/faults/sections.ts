import { keywordsOf, likeness } from '../../workflow-docs/derive/words.js';
import { withoutNumbering } from '../../workflow-docs/prd/labels.js';
import type { Check, Fault } from './fault.js';
import { quoteOf, readPage, type Page, type Part } from './page.js';

interface Section {
  heading: Part;
  /** Everything under it, its subsections included. */
  parts: Part[];
}

const OPTIONAL =
  /\boptional\b|\bif (?:applicable|any|relevant|needed)\b|\b(?:remove|delete|omit|skip)\w* (?:this|it|if)\b/i;
const LIST = new Intl.ListFormat('en', { type: 'conjunction' });

function sectionsOf({ parts }: Page): Section[] {
  const sections: Section[] = [];
  let open: Section[] = [];
  for (const part of parts) {
    const isHeading = part.kind === 'heading' && !part.isQuoted;
    if (isHeading) open = open.filter(({ heading }) => heading.level < part.level);
    for (const section of open) section.parts.push(part);
    if (!isHeading) continue;
    const section = { heading: part, parts: [] };
    sections.push(section);
    open.push(section);
  }
  return sections;
}

function nameOf({ heading }: Section): string {
  return withoutNumbering(heading.text).replace(/\s*\([^()]*\)$/, '');
}

function isAlike(one: Section, other: Section): boolean {
  const [a, b] = [nameOf(one), nameOf(other)];
  return a.toLowerCase() === b.toLowerCase() || likeness(keywordsOf(a), keywordsOf(b)) >= 0.5;
}

/** The template's main sections, but for its title and those that it calls optional. */
function requiredOf(template: Page): Section[] {
  const all = sectionsOf(template);
  const hasTitle =
    all.filter(({ heading }) => heading.level === all[0]?.heading.level).length === 1;
  const sections = all.slice(hasTitle ? 1 : 0);
  const top = Math.min(...sections.map(({ heading }) => heading.level));
  const lines = template.text.split(/\r\n?|\n/);
  return sections.filter(({ heading, parts: [first] }) => {
    // The mark is often in an HTML comment, on the line before the heading or below it.
    const before = /^\s*<!--/.test(lines[heading.line - 2] ?? '') ? 2 : 1;
    const around = lines.slice(
      heading.line - before,
      first && first.kind !== 'heading' ? first.line : heading.line + 2,
    );
    return heading.level === top && !/[{[<]/.test(heading.text) && !OPTIONAL.test(around.join(' '));
  });
}

function bodyOf({ parts }: Section): string {
  return parts
    .map(({ text }) => text)
    .join(' ')
    .trim();
}

export const missingSections: Check = (page, { template, successors = [] }) => {
  if (!template) return [];
  const own = sectionsOf(page);
  const later = successors.map((text) => sectionsOf(readPage(text)));
  // A section that most later documents lack too came into the template after this was written.
  const required = requiredOf(readPage(template.text)).filter(
    (wanted) =>
      later.filter((sections) => sections.some((each) => isAlike(each, wanted))).length * 2 >=
      later.length,
  );
  const missing = required.filter((wanted) => !own.some((section) => isAlike(section, wanted)));
  // A document that shares so little with the template is of another kind.
  if (missing.length * 2 > required.length) return [];
  const unfilled = own.filter((section) =>
    required.some(
      (wanted) =>
        isAlike(section, wanted) &&
        bodyOf(wanted).length > 20 &&
        bodyOf(section) === bodyOf(wanted),
    ),
  );
  const faults = unfilled.map((section): Fault => ({
    topic: 'Unfilled section',
    question: `“${nameOf(section)}” still has the template's own words. What belongs there?`,
    blocking: true,
    places: section.parts.slice(0, 1).map((part) => quoteOf(part)),
  }));
  if (missing.length === 0) return faults;
  const names = LIST.format(missing.map((section) => `“${nameOf(section)}”`));
  const question = `The template has ${names}, and this document does not. What belongs there, or why does it not apply?`;
  const places = missing.map(({ heading }) => ({
    text: heading.text,
    author: `${template.path}, line ${heading.line}`,
  }));
  return [{ topic: 'Missing section', question, blocking: true, places }, ...faults];
};

export const emptySections: Check = (page) => {
  const sections = sectionsOf(page);
  const firstText = page.parts.find(({ kind }) => kind !== 'heading')?.line ?? 0;
  return sections
    .filter((section, index) => {
      const { heading, parts } = section;
      const next = sections[index + 1]?.heading;
      // A heading can be a subtitle or a statement itself, or stand over others of its own level.
      const isStatement =
        /[:：] ?\S|[.!]$/.test(nameOf(section)) || nameOf(section).split(' ').length > 7;
      const number = /^\d+(\.\d+)*/.exec(heading.text)?.[0];
      const isOver =
        number !== undefined &&
        next?.level === heading.level &&
        (next.text.startsWith(`${number}.`) || !/^\d/.test(next.text));
      const isSubtitle =
        index === 0 || (heading.line < firstText && index === 1 && next?.level !== heading.level);
      return (
        parts.every(({ kind, text }) => kind !== 'other' && /^[.…]+$/.test(text)) &&
        heading.text !== '' &&
        !isStatement &&
        !isOver &&
        !isSubtitle &&
        !/contents$/i.test(heading.text)
      );
    })
    .map((section) => ({
      topic: 'Empty section',
      question: `“${nameOf(section)}” has a heading and nothing under it. What belongs there?`,
      blocking: true,
      places: [quoteOf(section.heading)],
    }));
};
