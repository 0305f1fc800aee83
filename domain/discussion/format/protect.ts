import { withLineEnds } from '../../text.js';
import { missingCloser, splitLines } from './blocks.js';

/**
 * Each pattern captures what stands before an escaping backslash, then the backslashes present.
 * Protecting adds one and revealing takes one away, so any text comes back as it was given.
 */
const STRUCTURE = [
  /(<)(\\*)(?=!--\s*(?:plenum:|summary:|discussion\b|(?:title|phase|status|created|template|participants|id):))/gi,
  /((?:^|\n) {0,3}-{3,}[ \t]*\n\s*)(\\*)(?=Name:)/g,
];
export const VOTE = /(\bvote\**)(\\*)(?=:)/gi;

function patternsFor(agent: boolean): RegExp[] {
  return agent ? [...STRUCTURE, VOTE] : STRUCTURE;
}

/** A NUL or half a surrogate pair would make the whole file unreadable as text. */
export function cleanText(text: string): string {
  return withLineEnds(text, '\n')
    .replace(/[\0\p{Cs}]/gu, '\uFFFD')
    .replace(/^\s*\n/, '')
    .trimEnd();
}

/** Text that no reader can take for the file's own structure, and that leaves no block open. */
export function protect(text: string, agent = false): string {
  const escaped = patternsFor(agent).reduce(
    (result, pattern) => result.replace(pattern, '$1\\$2'),
    cleanText(text),
  );
  const closer = missingCloser(splitLines(escaped));
  return closer ? `${escaped}\n${closer}` : escaped;
}

export function reveal(text: string, agent = false): string {
  return patternsFor(agent).reduce(
    (result, pattern) =>
      result.replace(pattern, (_, before: string, slashes: string) => before + slashes.slice(1)),
    text,
  );
}
