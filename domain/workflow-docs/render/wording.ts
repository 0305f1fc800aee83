import { escapeMarkdown, oneLine } from '../../markdown.js';
import { clip } from '../prd/lines.js';
import type { Workflow } from '../process.js';

export const NOT_STATED = '_Not stated in the PRD._';

const MAX_LABEL_LENGTH = 200;
const MAX_TITLE_IDS = 4;

/** A diagram shows the start of a long text. The document has all of it. */
export function label(text: string): string {
  return clip(oneLine(text), MAX_LABEL_LENGTH);
}

/** "[F1] Reserve a kite" */
export function titleOf({ name, features }: Workflow): string {
  const shown = features.slice(0, MAX_TITLE_IDS).map((id) => `[${id}]`);
  return [...shown, ...(features.length > MAX_TITLE_IDS ? ['…'] : []), name].join(' ');
}

/** As `titleOf`, in Markdown. A plain tag stays as it is, so that a search for `[F1]` finds it. */
export function markdownTitle(workflow: Workflow): string {
  return escapeMarkdown(titleOf(workflow)).replace(/\\\[([\w. -]+)\\\](?= )/g, '[$1]');
}

export function bullets(items: string[], empty = NOT_STATED): string {
  return items.length > 0 ? items.map((item) => `- ${item}`).join('\n') : empty;
}

export function textBullets(texts: string[]): string {
  return bullets(texts.map(escapeMarkdown));
}

/** The cells are Markdown already. */
export function table(columns: string[], rows: string[][], empty = NOT_STATED): string {
  if (rows.length === 0) return empty;
  const lines = [columns, columns.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function link(file: string): string {
  return `[${file}](${file})`;
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
