import type { Discussion } from '../discussion/discussion.js';
import { outlineOf } from '../document/outline.js';
import { sectionsOf } from '../document/sections.js';
import { escapeMarkdown } from '../markdown.js';
import { relativeLink } from '../paths.js';

const DECISIONS = /^decision(?:s| outcome)?$/i;
const QUESTIONS = /^(?:open|unresolved) questions$/i;

/** Adds what a discussion has decided and left open, in the template's sections if it has them. */
export function carryOver(text: string, path: string, discussion: Discussion): string {
  const { metadata, decisions, questions } = discussion;
  const source = `[${escapeMarkdown(metadata.title)}](${relativeLink(path, discussion.path)})`;
  const decided = decisions.map(({ decision, rationale }) =>
    rationale ? `${decision} (${rationale})` : decision,
  );
  const open = questions
    .filter(({ status }) => status !== 'ANSWERED')
    .map(({ question }) => question);
  const bullets = (lines: string[]): string =>
    lines.map((line) => `- ${escapeMarkdown(line)}`).join('\n');
  const carried = decided.length
    ? withSection(
        text,
        DECISIONS,
        'Decisions',
        `The discussion ${source} decided:\n\n${bullets(decided)}`,
      )
    : withSection(
        text,
        /^discussion$/i,
        'Discussion',
        `This draft follows the discussion ${source}.`,
      );
  return open.length ? withSection(carried, QUESTIONS, 'Open questions', bullets(open)) : carried;
}

function withSection(text: string, name: RegExp, heading: string, body: string): string {
  const outline = outlineOf(text);
  const sections = sectionsOf(outline);
  const section = sections.find((each) => name.test(each.heading));
  if (!section)
    return `${text.trimEnd()}\n\n${'#'.repeat(sections[0]?.level ?? 2)} ${heading}\n\n${body}\n`;
  const { start, end } = section;
  return text.slice(0, start) + (start === end ? `\n\n${body}` : `${body}\n\n`) + text.slice(start);
}
