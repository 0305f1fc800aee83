import type { Token } from '../../markdown.js';
import { tokensOf } from '../../markdown/reading.js';

/** A slash that starts a word in the writer's own text. */
export interface Slash {
  line: number;
  column: number;
  /** Only a slash that starts a plain line gives a command. */
  place: 'line_start' | 'in_line' | 'code' | 'under_quote';
}

/** Not within a path, a URL or a closing tag. Chinese and Japanese put no space before a word. */
const SLASH = /(?<![\p{sc=Latn}\d/<.~}\]-]|:(?=\/\/))[/／](?=[a-z])|(?<=\p{L}\.)\/(?=signoff)/giu;
const TYPED_TAG = /\uE000|&#(?:x0*e000|0*57344);/gi;
const TAG_OR_HTML =
  /\uE000(\d+)\uE001|<!--[^]*?(?:-->|$)|<(\/?)(?:(blockquote|q|pre|del|s|strike)|code|kbd|samp|tt)(?=[\s>])/gi;
const QUOTE_MARK = /^[\s*+\d.)-]*>/;

/**
 * The slashes that are not in a quote, a fenced block, struck text or an HTML comment. Each is
 * swapped for a tag, and the parser shows where that ends up.
 */
export function ownSlashes(lines: readonly string[]): Slash[] {
  const all: { line: number; column: number }[] = [];
  const tagged = lines.map((text, line) =>
    text
      .replace(TYPED_TAG, (typed) => '?'.repeat(typed.length))
      .replace(SLASH, (_, column: number) => `\uE000${all.push({ line, column }) - 1}\uE001`),
  );
  if (all.length === 0) return [];
  const starts = lines.map((text) => /^\s*(?=\/)/.exec(text)?.[0].length);
  const isMarked = lines.map((text) => QUOTE_MARK.test(text));
  const own: Slash[] = [];
  const depth = { quote: 0, hidden: 0, code: 0 };
  for (const token of tokensOf(tagged.join('\n')).flatMap((one) => one.children ?? one)) {
    if (token.tag === 'blockquote') depth.quote += token.nesting;
    if (token.tag === 's') depth.hidden += token.nesting;
    if (token.type === 'fence') continue;
    for (const [found, number, closes, hides] of marksIn(token)) {
      const slash = all[Number(number)];
      if (!slash && !found.startsWith('<!')) {
        const kind = hides ? 'hidden' : 'code';
        depth[kind] = Math.max(0, depth[kind] + (closes ? -1 : 1));
      }
      if (!slash || depth.hidden > 0 || (depth.quote > 0 && isMarked[slash.line])) continue;
      const isCode = depth.code > 0 || token.type.startsWith('code_');
      const isFirst = token.type === 'text' && starts[slash.line] === slash.column;
      const inText = isFirst ? 'line_start' : 'in_line';
      own.push({ ...slash, place: depth.quote > 0 ? 'under_quote' : isCode ? 'code' : inText });
    }
  }
  return own;
}

function marksIn({ type, content }: Token): RegExpExecArray[] {
  return [...content.matchAll(type.startsWith('html_') ? TAG_OR_HTML : /\uE000(\d+)\uE001/g)];
}
