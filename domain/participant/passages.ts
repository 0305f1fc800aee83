import { markdown, oneLine, splitFrontMatter, type Token } from '../markdown.js';

/** A paragraph, list item, table row or code block, as plain text. */
export interface Passage {
  text: string;
  kind: 'prose' | 'quote' | 'code';
  /** The headings that it stands under, outermost first. */
  headings: string[];
}

/** What a reader sees of some Markdown: no front matter, HTML comments or markup. */
export function readPassages(source: string): Passage[] {
  const tokens = markdown.parse(splitFrontMatter(source).body, {});
  const passages: Passage[] = [];
  let outline: { tag: string; text: string }[] = [];
  let headings: string[] = [];
  let quoteDepth = 0;
  let cells: string[] = [];
  const add = (text: string, kind: Passage['kind'] = quoteDepth ? 'quote' : 'prose'): void => {
    if (text) passages.push({ text, kind, headings });
  };

  for (const [index, token] of tokens.entries()) {
    const opener = tokens[index - 1];
    if (token.tag === 'blockquote') quoteDepth += token.nesting;
    else if (token.type === 'fence' || token.type === 'code_block') add(token.content, 'code');
    else if (token.type === 'tr_close') {
      add(cells.join(' | '));
      cells = [];
    } else if (token.type !== 'inline') continue;
    else if (opener?.type === 'heading_open') {
      const { tag } = opener;
      outline = [...outline.filter((outer) => outer.tag < tag), { tag, text: plainText(token) }];
      headings = outline.map(({ text }) => text);
    } else if (opener?.tag === 'td' || opener?.tag === 'th') cells.push(plainText(token));
    else add(plainText(token));
  }
  return passages;
}

function plainText(inline: Token): string {
  const pieces = (inline.children ?? []).map((child) => {
    if (child.type === 'softbreak' || child.type === 'hardbreak') return ' ';
    return child.type === 'html_inline' ? '' : child.content;
  });
  return oneLine(pieces.join(''));
}
