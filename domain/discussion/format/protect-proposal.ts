import { votesIn } from '../written-vote.js';
import { RULE } from './blocks.js';
import { CONFLICT_EDGE, unfenced } from './damage.js';
import { speakerLines } from './line-form.js';
import { protect, reveal, VOTE } from './protect.js';

/** Undefined in a file with the header, where no line of a paragraph starts a comment. */
type NameTest = ((name: string) => boolean) | undefined;

interface Hazard {
  /** In one line, it captures what stands before an escaping backslash, then those present. */
  pattern: RegExp;
  /** The indexes of the lines that a reader would take for structure. */
  linesIn(lines: string[]): number[];
}

const HAZARDS: Hazard[] = [
  {
    pattern: /^()(\\*)(?=(?:<{7}|>{7})(?: |$))/,
    linesIn: (lines) => unfenced(lines, (line) => CONFLICT_EDGE.test(line)),
  },
  { pattern: VOTE, linesIn: (lines) => votesIn(lines.join('\n')).map(({ line }) => line) },
  {
    pattern: /^( {0,3})(\\*)(?=-{3,}[ \t]*$)/,
    linesIn: (lines) => (RULE.test(lines.at(-1) ?? '') ? [lines.length - 1] : []),
  },
];

function hazardsFor(isKnown: NameTest): Hazard[] {
  if (!isKnown) return HAZARDS;
  const pattern = /^((?:[^:：\\]|\\+(?=[^:：\\])){1,200})(\\*)(?=[:：])/;
  return [...HAZARDS, { pattern, linesIn: (lines) => speakerLines(lines, isKnown) }];
}

/**
 * A proposal stands outside any record, so more can pass for structure in it than in a comment.
 * A line is escaped only where it has to be, or where it has a backslash there already.
 */
export function protectProposal(text: string, isKnown?: NameTest): string {
  let lines = protect(text).split('\n');
  for (const { pattern, linesIn } of hazardsFor(isKnown)) {
    const misread = new Set(linesIn(lines));
    lines = lines.map((line, index) =>
      line.replace(pattern, (whole, before: string, slashes: string) =>
        slashes || misread.has(index) ? `${before}\\${slashes}` : whole,
      ),
    );
  }
  return lines.join('\n');
}

export function revealProposal(text: string, isKnown?: NameTest): string {
  const hazards = hazardsFor(isKnown).toReversed();
  const revealLine = (line: string): string =>
    hazards.reduce(
      (result, { pattern }) =>
        result.replace(pattern, (_, before: string, slashes: string) => before + slashes.slice(1)),
      line,
    );
  return reveal(text.replace(/[^\n]+/g, (line) => (line.includes('\\') ? revealLine(line) : line)));
}
