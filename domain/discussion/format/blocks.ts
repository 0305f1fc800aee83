import type { Token } from '../../markdown.js';
import { blockTokens } from '../../markdown/reading.js';

export { blockTokens };

export const RULE = /^ {0,3}-{3,}[ \t]*$/;
export const NAME_LINE = /^ {0,3}Name:\s*(\S.*)$/s;
const BOLD = /^(\*\*|__)(\S.*)\1$/;

/** The HTML blocks that a blank line does not end, each with what does. */
const HTML_CLOSERS: [opening: RegExp, closer: string][] = [
  [/^\s*<!--/, '-->'],
  [/^\s*<\?/, '?>'],
  [/^\s*<!\[CDATA\[/, ']]>'],
  [/^\s*<![a-z]/i, '>'],
  ...['pre', 'script', 'style', 'textarea'].map((tag): [RegExp, string] => [
    new RegExp(`^\\s*<${tag}(\\s|>|$)`, 'i'),
    `</${tag}>`,
  ]),
];

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

export function isBlank(line: string | undefined): boolean {
  return line?.trim() === '';
}

/** The index of the first line from `start` on that is not blank. */
export function skipBlank(lines: readonly string[], start: number): number {
  let index = start;
  while (isBlank(lines[index])) index += 1;
  return index;
}

/** What ends this block, if a blank line does not. */
export function closerOf(token: Token): string | undefined {
  if (token.type === 'fence') return token.markup;
  if (token.type !== 'html_block') return undefined;
  return HTML_CLOSERS.find(([opening]) => opening.test(token.content))?.[1];
}

/** The line that ends a code fence or HTML block which would swallow what follows these lines. */
export function missingCloser(lines: readonly string[]): string | undefined {
  if (!lines.some((line) => /^ {0,3}(```|~~~|<)/.test(line))) return undefined;
  const last = blockTokens([...lines, '', 'next paragraph']).at(-1);
  return last && closerOf(last);
}

/** The indexes of the lines inside code fences and HTML comments. */
export function opaqueLines(tokens: readonly Token[]): Set<number> {
  const opaque = new Set<number>();
  for (const token of tokens) {
    if (!token.map || closerOf(token) === undefined) continue;
    for (let index = token.map[0]; index < token.map[1]; index += 1) opaque.add(index);
  }
  return opaque;
}

export interface Opening {
  author: string;
  nameIndex: number;
}

/** Reads the start of a comment in block form: a rule, then a `Name:` line. */
export function openingAt(lines: readonly string[], index: number): Opening | undefined {
  if (!RULE.test(lines[index] ?? '')) return undefined;
  const nameIndex = skipBlank(lines, index + 1);
  const author = NAME_LINE.exec(lines[nameIndex] ?? '')?.[1]
    ?.trim()
    .replace(BOLD, '$2');
  return author ? { author, nameIndex } : undefined;
}
