import { escapeMarkdown, fenceMarkdown, oneLine } from '../../markdown.js';
import { shorten } from '../../words.js';
import type { Drawing, Workflow } from '../process.js';

/** Only under a heading that a template asks for. Plenum's own are left out when empty. */
export const NONE_FOUND = '_None found in the PRD._';

export const OPEN_END = 'Open: where does it go on?';

const MAX_LABEL_LENGTH = 200;
const MAX_TITLE_IDS = 4;

/** A diagram shows the start of a long text. The document has all of it. */
export function label(text: string): string {
  return shorten(oneLine(text), MAX_LABEL_LENGTH);
}

/** "[F1] Reserve a kite" */
export function titleOf({ name, features }: Workflow): string {
  const tags = features.filter((id) => /^[A-Z]+-?\d+$/.test(id) && !name.includes(id));
  return [...tags.slice(0, MAX_TITLE_IDS).map((id) => `[${id}]`), name].join(' ');
}

/** As `titleOf`, in Markdown. A plain tag stays as it is, so that a search for `[F1]` finds it. */
export function markdownTitle(workflow: Workflow): string {
  return escapeMarkdown(titleOf(workflow)).replace(/\\\[([\w. -]+)\\\](?= )/g, '[$1]');
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function textBullets(texts: string[]): string {
  return bullets(texts.map(escapeMarkdown));
}

/** The cells are Markdown already. A column with nothing in it is left out. */
export function table(columns: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const isUsed = columns.map((_, index) => rows.some((row) => row[index]));
  const lines = [columns, columns.map(() => '---'), ...rows];
  return lines
    .map((cells) => `| ${cells.filter((_, index) => isUsed[index]).join(' | ')} |`)
    .join('\n');
}

/** Text with where it is from: a requirement's id, and the line of the PRD. */
export function cited({
  text,
  line,
  source,
}: {
  text: string;
  line?: number | undefined;
  source?: string;
}): string {
  const places = [source, line && `line ${line}`].filter(Boolean).join(', ');
  return escapeMarkdown(places ? `${text} (${places})` : text);
}

export function drawingText({ language, source, line }: Drawing): string {
  return paragraphs(`The PRD's own drawing (line ${line}):`, fenceMarkdown(source, language));
}

export function link(file: string): string {
  return `[${file}](${file})`;
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
