import type { Token } from '../markdown.js';
import type { MarkdownBlock } from '../markdown/blocks.js';
import { blocksOf, inlineTokens } from '../markdown/reading.js';

/** Stands in for each character that can hold no marker or mention. */
const HIDDEN = '\uFFFC';
const URL_PATTERN = /(?::\/\/|\bwww\.|\bmailto:)\S*[^\s.,;:!?)]/gi;
/** HTML whose content is a comment, code or a quote. */
const OPAQUE_HTML = /<[!?]|<(?:pre|script|style|textarea|blockquote|code)\b/i;
const HIDING_TAG = /^<(\/?)(?:code|kbd|samp|q|del|s)[\s>]/i;

/** One paragraph, heading or table cell, without its markup. */
export interface Paragraph {
  text: string;
  /** As long as `text`, with code, URLs, HTML and struck-out words hidden. */
  searchable: string;
  /** Where bold text starts or ends. */
  boldEdges: { starts: Set<number>; ends: Set<number> };
  heading: boolean;
  /** Counted from 0 at the start of the Markdown. */
  line: number;
}

/** The running text of some Markdown: no code block, quote or HTML comment is in it. */
export function paragraphsOf(source: string): Paragraph[] {
  return blocksOf(source).flatMap((block) => {
    const place = { heading: block.kind === 'heading', line: block.line };
    return runsOfText(block).map((tokens) => ({ ...flatten(tokens), ...place }));
  });
}

/** A quote runs on to the next blank line, so these lines are in it though they have no `>`. */
export function linesUnderQuotes(source: string): Paragraph[] {
  if (!/^[\s\d.)*+-]{0,20}>/m.test(source)) return [];
  const lines = source.split('\n');
  return blocksOf(source)
    .filter(({ kind, quoteDepth }) => kind === 'paragraph' && quoteDepth > 0)
    .flatMap(({ line: first, end }) =>
      lines.slice(first + 1, end).flatMap((text, offset) => {
        const place = { heading: false, line: first + 1 + offset };
        return /^\s*>/.test(text) ? [] : { ...flatten(inlineTokens(text.trim())), ...place };
      }),
    );
}

function runsOfText(block: MarkdownBlock): Token[][] {
  if (block.quoteDepth > 0 || block.kind === 'code') return [];
  if (block.kind === 'row') return block.cells.map(({ children }) => children ?? []);
  if ('inline' in block) return [block.inline.children ?? []];
  // The lines below a tag, such as a pasted image, are part of its block.
  return OPAQUE_HTML.test(block.token.content) ? [] : [inlineTokens(block.token.content)];
}

function hide(text: string): string {
  return HIDDEN.repeat(text.length);
}

/** 1 for a tag that opens code, a quote or struck-out text, -1 for one that closes it, else 0. */
function hidingStep({ type, content }: Token): number {
  const tag = type === 'html_inline' ? HIDING_TAG.exec(content) : null;
  if (!tag) return 0;
  return tag[1] ? -1 : 1;
}

function flatten(tokens: Token[]): Omit<Paragraph, 'heading' | 'line'> {
  const boldEdges = { starts: new Set<number>(), ends: new Set<number>() };
  let text = '';
  let searchable = '';
  let struck = 0;
  let tagDepth = 0;
  // A tag that nothing closes is only being talked about.
  const lastClosingTag = tokens.findLastIndex((token) => hidingStep(token) < 0);
  let target = '';
  const add = (content: string, hidden: boolean): void => {
    text += content;
    searchable += hidden ? hide(content) : content;
  };

  for (const [index, token] of tokens.entries()) {
    tagDepth = index < lastClosingTag ? Math.max(0, tagDepth + hidingStep(token)) : 0;
    switch (token.type) {
      case 'text':
        add(token.content, struck > 0 || tagDepth > 0);
        break;
      case 'softbreak':
      case 'hardbreak':
        add('\n', false);
        break;
      case 'code_inline':
        add(token.markup + token.content + token.markup, true);
        break;
      case 'html_inline':
        if (!token.content.startsWith('<!--')) add(token.content, true);
        break;
      case 'image':
        add(token.content, true);
        break;
      case 'link_open':
        target = token.markup === 'autolink' ? '' : ` (${token.attrGet('href')})`;
        break;
      case 'link_close':
        add(target, true);
        break;
      case 's_open':
      case 's_close':
        struck += token.nesting;
        add('~~', true);
        break;
      case 'strong_open':
        boldEdges.starts.add(text.length);
        break;
      case 'strong_close':
        boldEdges.ends.add(text.length);
    }
  }
  return { text, searchable: searchable.replace(URL_PATTERN, hide), boldEdges };
}
