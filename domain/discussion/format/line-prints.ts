import { sha256 } from '../../hash.js';
import { isBlank } from './blocks.js';

/*
 * When two branches append to a discussion, git keeps the lines that their records share only
 * once, and so folds the records into each other. A short print of each line of a comment, kept
 * in its record, tells afterwards which lines are its own.
 */

const BLANK = '.';
const PRINT = /\.|\w{4}/g;

function printOf(line: string): string {
  return isBlank(line) ? BLANK : sha256(line.trimEnd()).slice(0, 4);
}

export function printsOf(lines: string[]): string {
  return lines.map(printOf).join('');
}

/** The lines that the prints were taken of. Undefined if one is missing, as after an edit. */
export function linesWithPrints(lines: string[], prints: string): string[] | undefined {
  const wanted = prints.match(PRINT) ?? [];
  const found: string[] = [];
  for (const line of lines) {
    if (found.length === wanted.length) break;
    if (printOf(line) === wanted[found.length]) found.push(line);
  }
  return found.length === wanted.length ? found : undefined;
}

/** The lines, with those that have one of the prints made blank. */
export function withoutPrinted(lines: string[], prints: string): string[] {
  const own = new Set(prints.match(PRINT));
  return lines.map((line) => (own.has(printOf(line)) ? '' : line));
}
