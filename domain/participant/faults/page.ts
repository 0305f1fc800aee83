import { oneLine, type Token } from '../../markdown.js';
import { readMarkdown } from '../../markdown/reading.js';
import { splitAll } from '../../workflow-docs/prd/sentences.js';
import type { Quote } from './fault.js';

/** A heading, paragraph, list item, table row or block of code. */
export interface Part extends Quote {
  kind: 'heading' | 'paragraph' | 'item' | 'row' | 'other';
  line: number;
  /** The text without what is in code or struck through, which the document only mentions. */
  prose: string;
  /** A heading's level, or how many lists hold it. */
  level: number;
  /** The headings that it stands under, outermost first. */
  headings: string[];
  links: { target: string; text: string }[];
  isQuoted: boolean;
  /** For a list item, the paragraph that introduces its list. */
  leadIn?: string | undefined;
}

export interface Page {
  text: string;
  frontMatter: string | undefined;
  parts: Part[];
}

function textOf(tokens: Token[], isProse: boolean): string {
  let isStruck = false;
  const pieces = tokens.map(({ type, content, nesting, tag }) => {
    if (tag === 's') isStruck = nesting > 0;
    if (isProse && (isStruck || type === 'code_inline')) return type === 'code_inline' ? '…' : '';
    if (type === 'html_inline')
      return /^<(!--|\/?\w+(\s+[\w-]+=[^<>]*)?\s*\/?>)/.test(content) ? ' ' : content;
    return type.endsWith('break') ? ' ' : content;
  });
  return oneLine(pieces.join(''));
}

function linksIn(tokens: Token[]): Part['links'] {
  return tokens.flatMap((token, index) => {
    const target =
      token.type === 'image' || token.type === 'link_open'
        ? (token.attrGet('src') ?? token.attrGet('href'))
        : null;
    return target === null
      ? []
      : { target: String(target), text: token.content || (tokens[index + 1]?.content ?? '') };
  });
}

export function readPage(text: string): Page {
  const { blocks, frontMatter } = readMarkdown(text);
  let outline: { level: number; text: string }[] = [];
  let leadIn: string | undefined;
  const parts = blocks.flatMap((block): Part[] => {
    const isComment =
      block.kind === 'html' &&
      block.token.content.replace(/<!--[^]*?(-->|$)|<a [^<>]*>\s*<\/a>/g, '').trim() === '';
    const note =
      block.kind === 'html'
        ? /^\s*(<!-- ?(?:TODO|TBD|FIXME)\b.*)/.exec(block.token.content)?.[1]
        : undefined;
    if (isComment && !note) return [];
    const inlines = block.kind === 'row' ? block.cells : 'inline' in block ? [block.inline] : [];
    const tokens = inlines.map(({ children }) => children ?? []);
    const [own = '', prose = ''] = note
      ? [note, note]
      : [false, true].map((isProse) => tokens.map((each) => textOf(each, isProse)).join(' | '));
    const level = block.kind === 'heading' ? block.level : block.listDepth;
    if (block.kind === 'heading')
      outline = [...outline.filter((outer) => outer.level < level), { level, text: own }];
    const headings = outline.map((heading) => heading.text);
    const kind =
      'token' in block ? 'other' : block.kind === 'paragraph' && block.item ? 'item' : block.kind;
    const place = {
      line: block.line + 1,
      section: headings.at(-1),
      headings,
      isQuoted: block.quoteDepth > 0,
    };
    if (block.listDepth === 0) leadIn = kind === 'paragraph' ? own : undefined;
    return [
      {
        kind,
        leadIn: kind === 'item' ? leadIn : undefined,
        text: own,
        prose,
        level,
        links: tokens.flatMap(linksIn),
        ...place,
      },
    ];
  });
  return { text, frontMatter, parts };
}

export function sentencesIn(text: string): string[] {
  return splitAll(text, /(?<=[.!?]) (?=\p{Lu})/u);
}

/** The sentence of a part that holds these words. */
export function quoteOf({ text, section, line }: Part, words = ''): Quote {
  const sentence =
    words === '' ? text : (sentencesIn(text).find((each) => each.includes(words)) ?? text);
  const at = sentence.indexOf(words);
  return { text: at > 160 ? `…${sentence.slice(at - 100)}` : sentence, section, line };
}
