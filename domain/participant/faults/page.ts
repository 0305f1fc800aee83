import { oneLine, unescapeMarkdown, type Token } from '../../markdown.js';
import { readMarkdown } from '../../markdown/reading.js';
import { sentencesOf } from '../../workflow-docs/prd/sentences.js';

/** Words of the document or of a comment, with where they stand. */
export interface Quote {
  text: string;
  section?: string | undefined;
  author?: string | undefined;
  /** From 1. */
  line?: number | undefined;
}

/** A heading, paragraph, list item, table row or block of code. */
export interface Part extends Quote {
  kind: 'heading' | 'paragraph' | 'item' | 'row' | 'other';
  line: number;
  /** The text without what is in code or struck through, which the document only mentions. */
  prose: string;
  /** The text with its code, and without what is struck through. */
  current: string;
  /** A heading's level, or how many lists hold it. */
  level: number;
  /** The headings that it stands under, outermost first. */
  headings: string[];
  /** The same without the document's title, whose words say nothing of a section's kind. */
  belowTitle: string[];
  links: { target: string; text: string }[];
  isQuoted: boolean;
  /** It is all in bold, as a small heading is. */
  isBold: boolean;
  /** For a block of code, its language and content. */
  code?: { language: string; source: string } | undefined;
  /** For a list item, the paragraph that introduces its list. */
  leadIn?: string | undefined;
}

export interface Page {
  text: string;
  frontMatter: string | undefined;
  parts: Part[];
}

/** Other words in angle brackets, such as `<date>`, are what the author wrote. */
const MARKUP =
  /^<(?:!--|\/|\w+\s+[\w-]+=|(?:[abipsu]|[bh]r|em|strong|su[bp]|code|kbd|span|small|mark|del|ins|[ou]l|li|div|details|summary)\s*\/?>)/i;

function textOf(tokens: Token[], view: 'text' | 'current' | 'prose'): string {
  let isStruck = false;
  const pieces = tokens.map(({ type, content, nesting, tag }) => {
    if (tag === 's') isStruck = nesting > 0;
    if (isStruck && view !== 'text') return '';
    if (type === 'code_inline' && view === 'prose') return '…';
    if (type === 'html_inline') return MARKUP.test(content) ? ' ' : content;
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
    const text = token.content || (tokens[index + 1]?.content ?? '');
    // To Markdown, a footnote of one word is the target of a link.
    return target === null || text.startsWith('^') ? [] : { target: String(target), text };
  });
}

function imagesIn(html = ''): Part['links'] {
  const shown = html.startsWith('<!--') ? '' : html.replace(/<!--[^]*?(?:-->|$)/g, '');
  return Array.from(shown.matchAll(/<img [^<>]*?(?<=\s)src="([^"<>]+)"/g), ([, source = '']) => ({
    target: unescapeMarkdown(source),
    text: '',
  }));
}

const FIELD = /^[^\p{L}\p{N}]{0,4}\p{Lu}[\p{L} /-]{1,30}:(?: |$)/u;

/** Lines such as "Status: …" and "Date: …" are one paragraph to Markdown, and several to a reader. */
function fieldsOf(tokens: Token[]): { tokens: Token[]; offset: number }[] {
  const lines: Token[][] = [[]];
  for (const token of tokens) {
    lines.at(-1)?.push(token);
    if (token.type.endsWith('break')) lines.push([]);
  }
  const starts = lines.flatMap((line, index) => (FIELD.test(textOf(line, 'text')) ? index : []));
  if (starts[0] !== 0) return [{ tokens, offset: 0 }];
  return starts.map((offset, index) => ({
    tokens: lines.slice(offset, starts[index + 1]).flat(),
    offset,
  }));
}

function isAllBold(tokens: Token[]): boolean {
  const shown = tokens.filter(({ type, content }) => type !== 'text' || /[^\s:]/.test(content));
  return (
    shown.findLastIndex(({ type }) => type === 'strong_open') === 0 &&
    shown.at(-1)?.type === 'strong_close'
  );
}

export function readPage(text: string): Page {
  const { blocks, frontMatter } = readMarkdown(text);
  let outline: { level: number; text: string }[] = [];
  let leadIn: string | undefined;
  const [first, ...others] = blocks.flatMap((block) =>
    block.kind === 'heading' ? block.level : [],
  );
  const hasTitle = others.every((level) => level > (first ?? 0));
  const parts = blocks.flatMap((block): Part[] => {
    const html = block.kind === 'html' ? block.token.content : undefined;
    const note =
      /^\s*(<!-- ?(?:TODO|TBD|FIXME)\b.*|<(?:describe|explain (?:how|why|what)|insert|fill in|specify) [^<>=]*>)/.exec(
        html ?? '',
      )?.[1];
    if (!note && html?.replace(/<!--[^]*?(-->|$)|<a [^<>]*>\s*<\/a>/g, '').trim() === '') return [];
    const inlines = block.kind === 'row' ? block.cells : 'inline' in block ? [block.inline] : [];
    const cells = inlines.map(({ children }) => children ?? []);
    const pieces =
      block.kind === 'paragraph'
        ? fieldsOf(cells.flat()).map(({ tokens, offset }) => ({ cells: [tokens], offset }))
        : [{ cells, offset: 0 }];
    const level = block.kind === 'heading' ? block.level : block.listDepth;
    const kind =
      'token' in block ? 'other' : block.kind === 'paragraph' && block.item ? 'item' : block.kind;
    return pieces.map(({ cells, offset }) => {
      const [own = '', current = '', prose = ''] = (['text', 'current', 'prose'] as const).map(
        (view) => note ?? cells.map((each) => textOf(each, view)).join(' | '),
      );
      if (kind === 'heading')
        outline = [...outline.filter((outer) => outer.level < level), { level, text: own }];
      if (block.listDepth === 0) leadIn = kind === 'paragraph' ? own : undefined;
      const headings = outline.map((heading) => heading.text);
      return {
        kind: kind === 'item' && offset > 0 ? 'paragraph' : kind,
        text: own,
        current,
        prose,
        line: block.line + offset + 1,
        level,
        section: headings.at(-1),
        headings,
        belowTitle: headings.slice(hasTitle ? 1 : 0),
        links: [...cells.flatMap(linksIn), ...imagesIn(html)],
        isQuoted: block.quoteDepth > 0,
        isBold: isAllBold(cells.flat()),
        leadIn: kind === 'item' ? leadIn : undefined,
        code:
          block.kind === 'code'
            ? { language: block.token.info.trim(), source: block.token.content }
            : undefined,
      };
    });
  });
  return { text, frontMatter, parts };
}

/** Longer than anyone writes one. The patterns that read a sentence are spared the rest. */
const LONGEST_SENTENCE = 600;

export const QUOTED = /"[^"]*"|“[^“”]*”/g;

/** What a part says in its own voice: its sentences, without code and quoted words. */
export function statementsOf({ prose }: Part): string[] {
  return sentencesOf(prose.replace(QUOTED, '…')).filter(({ length }) => length <= LONGEST_SENTENCE);
}

export function isUnder({ belowTitle }: Part, kind: RegExp): boolean {
  return belowTitle.some((heading) => kind.test(heading));
}

const WORDS_IN_VIEW = 160;

/** The sentence of a part that holds these words, from a point that keeps them in view. */
export function quoteOf({ text, section, line }: Part, words = ''): Quote {
  const sentence =
    words === '' ? text : (sentencesOf(text).find((each) => each.includes(words)) ?? text);
  const at = sentence.indexOf(words);
  return { text: at > WORDS_IN_VIEW ? `…${sentence.slice(at - 100)}` : sentence, section, line };
}
