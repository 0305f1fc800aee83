import type { Token } from 'markdown-it';

/** Lines count from 0; `end` is the first line after the block. */
export interface LineRange {
  line: number;
  end: number;
}

type Content =
  | { kind: 'heading'; inline: Token; level: number; markup: string }
  /** `item` opens the list item that the paragraph is first in. */
  | { kind: 'paragraph'; inline: Token; item: Token | undefined }
  | { kind: 'row'; cells: Token[]; isHeader: boolean }
  | { kind: 'code' | 'html'; token: Token };

/** A piece of Markdown that holds text, with how many quotes and lists stand around it. */
export type MarkdownBlock = Content & LineRange & { quoteDepth: number; listDepth: number };

export function blocksIn(tokens: Token[]): MarkdownBlock[] {
  const blocks: MarkdownBlock[] = [];
  let [quoteDepth, listDepth] = [0, 0];
  for (const [index, token] of tokens.entries()) {
    if (token.tag === 'blockquote') quoteDepth += token.nesting;
    if (token.tag === 'li') listDepth += token.nesting;
    const content = contentAt(token, index, tokens);
    if (!content || !token.map) continue;
    blocks.push({ line: token.map[0], end: token.map[1], quoteDepth, listDepth, ...content });
  }
  return blocks;
}

function contentAt(token: Token, index: number, tokens: Token[]): Content | undefined {
  const { type, tag, markup } = token;
  const [before, inline] = [tokens[index - 1], tokens[index + 1]];
  if (type === 'fence' || type === 'code_block') return { kind: 'code', token };
  if (type === 'html_block') return { kind: 'html', token };
  const level = Number(tag.slice(1));
  if (type === 'heading_open' && inline) return { kind: 'heading', inline, level, markup };
  const item = before?.type === 'list_item_open' ? before : undefined;
  if (type === 'paragraph_open' && inline) return { kind: 'paragraph', inline, item };
  if (type !== 'tr_open') return undefined;
  let end = index;
  while (tokens[end]?.type !== 'tr_close') end += 1;
  const cells = tokens.slice(index, end).filter((cell) => cell.type === 'inline');
  return { kind: 'row', cells, isHeader: before?.type === 'thead_open' };
}
