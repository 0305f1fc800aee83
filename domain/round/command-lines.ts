import type { Token } from '../markdown.js';
import { tokensOf } from '../markdown/reading.js';

const SLASH_AT_START = /^(\s*)\/(?=[a-z])/i;
const TAG = /\uE000(\d+)\uE001/g;
const TYPED_TAG = /\uE000|&#(?:x0*e000|0*57344);/gi;
const QUOTING_HTML = /<(\/?)(?:blockquote|q|pre|code|kbd|samp|tt|del|s|strike)(?=[\s>])/gi;

/**
 * The lines that start with a slash and are the author's own words: not in a quote, code, struck
 * text or an HTML comment. Each slash is swapped for a tag, and the parser shows where it ends up.
 */
export function commandLines(lines: readonly string[]): number[] {
  if (!lines.some((line) => SLASH_AT_START.test(line))) return [];
  const tagged = lines.map((line, index) =>
    line.replace(TYPED_TAG, '?').replace(SLASH_AT_START, `$1\uE000${index}\uE001`),
  );
  const tokens = tokensOf(tagged.join('\n')).flatMap((token) => token.children ?? token);
  const own = new Set<number>();
  let depth = 0;
  for (const token of tokens) {
    depth = Math.max(0, depth + quotingStep(token));
    if (depth > 0 || token.type !== 'text') continue;
    for (const [, index] of token.content.matchAll(TAG)) own.add(Number(index));
  }
  return [...own];
}

function quotingStep({ type, tag, nesting, content }: Token): number {
  if (tag === 'blockquote' || tag === 's') return nesting;
  if (!type.startsWith('html_')) return 0;
  return [...content.matchAll(QUOTING_HTML)].reduce((sum, [, slash]) => sum + (slash ? -1 : 1), 0);
}
