import { conflict } from '../errors.js';

/** `=======` is left out: it also underlines a heading, and never comes alone in a conflict. */
const MARKER = /^(?:<{7}|>{7}|\|{7}) \S/;

/** A code block is no exception, as git writes its markers there too. It never indents them. */
export function assertNoConflictMarkers(path: string, text: string): void {
  const found = text.split(/\r\n?|\n/).findIndex((line) => MARKER.test(line));
  if (found < 0) return;
  throw conflict(
    'document_conflicted',
    `${path} has a git conflict marker on line ${found + 1}. Resolve the conflict, and remove the markers. If it is only an example, indent it.`,
  );
}
