import { oneLine, type Token } from '../markdown.js';
import { readMarkdown } from '../markdown/reading.js';

/** A paragraph, list item, table row or code block, as plain text. */
export interface Passage {
  text: string;
  kind: 'prose' | 'quote' | 'code';
  /** The headings that it stands under, outermost first. */
  headings: string[];
  /** Counted from 1. */
  line: number;
}

/** What a reader sees of some Markdown: no front matter, HTML comments or markup. */
export function readPassages(source: string): Passage[] {
  const passages: Passage[] = [];
  let outline: { level: number; text: string }[] = [];
  let headings: string[] = [];

  for (const block of readMarkdown(source).blocks) {
    const add = (text: string, kind: Passage['kind']): void => {
      if (text) passages.push({ text, kind, headings, line: block.line + 1 });
    };
    const kind = block.quoteDepth > 0 ? 'quote' : 'prose';
    if (block.kind === 'code') add(block.token.content, 'code');
    else if (block.kind === 'row') add(block.cells.map(plainText).join(' | '), kind);
    else if (block.kind === 'paragraph') add(plainText(block.inline), kind);
    else if (block.kind === 'heading') {
      const { level, inline } = block;
      outline = [
        ...outline.filter((outer) => outer.level < level),
        { level, text: plainText(inline) },
      ];
      headings = outline.map(({ text }) => text);
    }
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
