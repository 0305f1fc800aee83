import { unprocessable } from '../errors.js';
import { offsetOf } from '../markdown/reading.js';
import { withLineEnds } from '../text.js';
import type { Setting } from './convention.js';
import { fieldsOf } from './fields.js';
import { headingKey } from './heading.js';
import { addHistoryRow, type HistoryEntry } from './history.js';
import { lineEndOf, outlineOf } from './outline.js';
import { type PlacedSection, sectionNamed, sectionsOf } from './sections.js';
import { documentVersion } from './values.js';
import { writeFields } from './write.js';

export interface Revision extends Omit<HistoryEntry, 'version'> {
  heading: string;
  /** The section's new Markdown, subsections included. */
  body: string;
}

export interface Revised {
  text: string;
  version: string;
  warnings: string[];
}

/** Replaces a section, raises the version and notes it in the history. Done twice, it acts once. */
export function reviseSection(
  text: string,
  { heading, body, ...entry }: Revision,
  { convention }: Setting = {},
): Revised {
  const outline = outlineOf(text);
  const sections = sectionsOf(outline);
  const section = sectionNamed(sections, heading);
  if (!section) {
    throw unprocessable(
      'section_not_found',
      `The document has no single section ${JSON.stringify(heading)}. It may have been renamed: edit the document by hand.`,
    );
  }
  const current = documentVersion(outline, fieldsOf(outline, { convention }).fields.version);
  const replaced = withBody(text, section, nestedBody(body, section));
  assertKeepsTheRest(section, sections, replaced);
  const after = sectionsOf(outlineOf(replaced))[sections.indexOf(section)];
  if (after?.body === section.body) return { text, version: current || '1', warnings: [] };

  const raised = raiseVersion(current);
  const version = raised ?? (current || '1');
  const versioned = raised ? writeFields(replaced, { version }, { convention }).text : replaced;
  return {
    text: addHistoryRow(versioned, { ...entry, version }),
    version,
    warnings:
      raised || convention?.family === 'decision'
        ? []
        : ['The document has no version number to raise. Add a Version field.'],
  };
}

/** Adds one to the last number: 3 gives 4, and 1.9 gives 1.10. */
export function raiseVersion(version: string): string | undefined {
  const last = /\d+(?=\D*$)/.exec(version);
  if (!last) return undefined;
  const raised = String(BigInt(last[0]) + 1n).padStart(last[0].length, '0');
  return version.slice(0, last.index) + raised + version.slice(last.index + last[0].length);
}

/** The new text without a repeat of the section's heading, and with its own headings below it. */
function nestedBody(body: string, section: PlacedSection): string {
  const outline = outlineOf(`\n${withLineEnds(body, '\n')}`);
  const [first] = outline.headings;
  const repeats =
    first?.key === headingKey(section.heading.split(' > ').at(-1) ?? '') &&
    outline.text.slice(0, offsetOf(outline, first.line)).trim() === '';
  const headings = repeats ? outline.headings.slice(1) : outline.headings;
  const top = headings.reduce((least, { level }) => Math.min(least, level), section.level + 1);
  const deeper = '#'.repeat(section.level + 1 - top);
  const lines = outline.text.split('\n');
  for (const { line } of headings) lines[line] = lines[line]?.replace('#', `#${deeper}`) ?? '';
  const kept = lines.slice(repeats ? first.end : 0).join('\n');
  return kept.replace(/^\s*\n/, '').trimEnd();
}

function withBody(text: string, { start, end }: PlacedSection, body: string): string {
  const rest = text.slice(end);
  // A rule on the very next line would turn the last paragraph into a heading.
  const gap = /^\r?\n-/.test(rest) ? '\n' : '';
  const spaced = `${start === end ? '\n\n' : ''}${body}${gap}`;
  return text.slice(0, start) + withLineEnds(spaced, lineEndOf(text)) + rest;
}

/** An open code fence or comment in the new text would swallow the sections after it. */
function assertKeepsTheRest(section: PlacedSection, before: PlacedSection[], text: string): void {
  const index = before.indexOf(section);
  const after = sectionsOf(outlineOf(text));
  const following = (all: PlacedSection[]): number =>
    all.slice(index + 1).filter(({ level }) => level <= section.level).length;
  if (following(before) === following(after)) return;
  throw unprocessable(
    'invalid_section',
    `The new wording for ${JSON.stringify(section.heading)} would change the sections around it, as an unclosed code fence does. Edit the document by hand.`,
  );
}
