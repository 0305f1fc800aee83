import type { Token } from 'markdown-it';
import type { MarkdownBlock } from './blocks.js';
import { markdown } from './reading.js';

const UNSEEN_HTML = /<!--[^]*?(?:-->|$)|<(script|style)\b[^]*?(?:<\/\1>|$)|<\/?[a-z][^<>]*>/gi;
/** A task's box and an alert's name are drawn, and are not words of the text. */
const DRAWN = /^\[(?:[ x]|!(?:note|tip|important|warning|caution))\](?=\s|$)/i;

/** What a reader sees of a block: no link addresses, HTML tags or comments. Lines stay lines. */
export function seenIn(block: MarkdownBlock): string {
  switch (block.kind) {
    case 'code':
      return (block.token.type === 'fence' ? '\n' : '') + block.token.content;
    case 'html':
      return markdown.utils.unescapeAll(block.token.content.replace(UNSEEN_HTML, lineEndsIn));
    case 'row':
      return block.cells.map(wordsIn).join(' ');
    default:
      return wordsIn(block.inline).replace(
        block.listDepth + block.quoteDepth > 0 ? DRAWN : /^/,
        '',
      );
  }
}

export function textOfToken({ type, content }: Token): string {
  if (type === 'text' || type === 'code_inline') return content;
  const isBreak = type.endsWith('break') || (type === 'html_inline' && /^<br\b/i.test(content));
  return isBreak ? '\n' : '';
}

function wordsIn({ children }: Token): string {
  return (children ?? []).map(textOfToken).join('');
}

function lineEndsIn(text: string): string {
  return text.replace(/[^\n]/g, '');
}
