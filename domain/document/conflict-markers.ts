import { conflict } from '../errors.js';
import { readMarkdown } from '../markdown/reading.js';

/** `=======` is left out: it also underlines a heading, and never comes alone in a conflict. */
const MARKER = /^(?:<{7}|>{7}|\|{7}) \S/;
const ABOUT_GIT = /(?<![./])\b(?:git|rebas\w+|conflicts?)\b/i;

/** Markers in a code block are taken for an example if the text around them speaks of git. */
export function assertNoConflictMarkers(path: string, text: string): void {
  const marked = text.split(/\r\n?|\n/).flatMap((line, index) => (MARKER.test(line) ? index : []));
  if (marked.length === 0) return;
  const { blocks } = readMarkdown(text);
  const isAboutGit = blocks.some((each) => 'inline' in each && ABOUT_GIT.test(each.inline.content));
  const isInCode = (at: number): boolean =>
    blocks.some(({ kind, line, end }) => kind === 'code' && line < at && at < end);
  const found = marked.find((at) => !isAboutGit || !isInCode(at));
  if (found === undefined) return;
  const example = isInCode(found)
    ? ' If it is only an example, put a space before each marker.'
    : '';
  throw conflict(
    'document_conflicted',
    `${path} has a git conflict marker on line ${found + 1}. Resolve the conflict, and remove the markers.${example}`,
  );
}
