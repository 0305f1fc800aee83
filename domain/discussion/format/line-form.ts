import type { Token } from '../../markdown.js';
import { isMarkerWord } from '../markers.js';
import { blockTokens } from './blocks.js';
import type { CommentEntry, Passage } from './entry.js';

const WORD = String.raw`[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_'’-]|\.(?=\p{L}))*`;
/** A role or a date after the name, as in `Ann (design):`. */
const ASIDE = String.raw`(?: \([^()]{1,40}\))?`;
const NAME_PREFIX = new RegExp(
  String.raw`^\s*(\*\*|__)?@?((?=\p{L})${WORD}(?:[ \u00a0]${WORD}){0,2})\1?${ASIDE}\1?[ \u00a0]?(?::\1?(?:\s+|$)|：\1?\s*)`,
  'u',
);

/** Words that lead a labelled line of a proposal, or that no name holds. */
const EVERYDAY_WORDS = new Set(
  `note nb ps status example e.g i.e title summary tldr overview background context goal problem
  proposal solution motivation scope risk option alternative pro con step phase template
  participant author owner reviewer date deadline due created updated update edit version priority
  warning caution important tip hint see source reference link url name description detail reason
  why what how when where who result outcome input output error cost price budget estimate impact
  requirement assumption constraint criteria timeline type tag label subject topic re fyi todo
  question decision action concern item comment issue usage default total
  the is are was were we our it this that these for of with and or as not`.split(/\s+/),
);

function isEverydayWord(word: string): boolean {
  const lower = word.toLowerCase();
  return (
    isMarkerWord(word) ||
    EVERYDAY_WORDS.has(lower) ||
    EVERYDAY_WORDS.has(lower.replace(/(?<=...)s$/, ''))
  );
}

interface Speaker {
  author: string;
  text: string;
}

function speakerOf(line: string, isKnown: (name: string) => boolean): Speaker | undefined {
  const [prefix, , author] = NAME_PREFIX.exec(line) ?? [];
  if (!prefix || !author) return undefined;
  if (author.split(/\s/).some(isEverydayWord) && !isKnown(author)) return undefined;
  return { author, text: line.slice(prefix.length) };
}

/**
 * Inside a paragraph, a line that looks like a speaker's may be a sentence that wraps
 * (`second beach: …`), or the same speaker's next one (`One thing: …`).
 */
function continuesComment({ author }: Speaker, previous: string): boolean {
  const ending = previous.slice(-40);
  if (/VOTE: \w+\W*$/.test(ending)) return false;
  const wraps = /^\p{Ll}.*\s/u.test(author) && !/[.!?]\W*$/.test(ending);
  return wraps || /^\p{Lu}.*\s\p{Ll}+$/u.test(author);
}

interface Start extends Speaker {
  index: number;
  /** Where its bullet or paragraph ends. */
  limit: number;
}

function startsIn(
  paragraph: Token,
  item: Token | undefined,
  source: readonly string[],
  isKnown: (name: string) => boolean,
): Start[] {
  const [first = 0, end = 0] = paragraph.map ?? [];
  const lines = paragraph.content.split('\n');
  const withoutComments = paragraph.content
    .replace(/<!--.*?-->/gs, (comment) => comment.replace(/[^\n]/g, '#'))
    .split('\n');
  return lines.flatMap((line, offset) => {
    const speaker = speakerOf(line, isKnown);
    if (!speaker || withoutComments[offset]?.startsWith('#')) return [];
    const index = first + offset;
    const wrapsInBullet = item && /^\s/.test(source[index] ?? '') && index !== item.map?.[0];
    const previous = lines[offset - 1];
    const continues = previous && !isKnown(speaker.author) && continuesComment(speaker, previous);
    if (wrapsInBullet || continues) return [];
    return { ...speaker, index, limit: item?.map?.[1] ?? end };
  });
}

function findStarts(lines: readonly string[], isKnown: (name: string) => boolean): Start[] {
  const tokens = blockTokens(lines);
  const items: Token[] = [];
  let quoteDepth = 0;
  return tokens.flatMap((token, index) => {
    if (token.tag === 'blockquote') quoteDepth += token.nesting;
    if (token.type === 'list_item_open') items.push(token);
    if (token.type === 'list_item_close') items.pop();
    const inParagraph = token.type === 'inline' && tokens[index - 1]?.type === 'paragraph_open';
    return inParagraph && quoteDepth === 0 ? startsIn(token, items.at(-1), lines, isKnown) : [];
  });
}

/** The indexes of the lines that start a comment, or would if they stood elsewhere in their paragraph. */
export function speakerLines(lines: string[], isKnown: (name: string) => boolean): number[] {
  return blockTokens(withPlainBullets(lines)).flatMap(({ type, map, content }) =>
    type === 'inline' && map
      ? content
          .split('\n')
          .flatMap((line, offset) => (speakerOf(line, isKnown) ? map[0] + offset : []))
      : [],
  );
}

/** Text pasted from a word processor can have a no-break space after its bullet. */
function withPlainBullets(lines: string[]): string[] {
  return lines.map((text) => text.replace(/^(\s*[-*+])\u00a0/, '$1 '));
}

export interface LineForm {
  comments: CommentEntry[];
  /** The lines that belong to no comment. */
  rest: Passage[];
}

/** Reads `Name: text` lines and bullets. A known name counts even if it is an everyday word. */
export function readLineForm(
  { lines, line }: Passage,
  isKnown: (name: string) => boolean,
): LineForm {
  const starts = findStarts(withPlainBullets(lines), isKnown);
  const result: LineForm = { comments: [], rest: [] };
  let unclaimed = 0;
  starts.forEach(({ author, text, index, limit }, position) => {
    const end = Math.min(limit, starts[position + 1]?.index ?? limit);
    const bullet = /^\s*([-*+]|\d+[.)])\s+/.exec(lines[index] ?? '')?.[0] ?? '';
    const indent = new RegExp(`^(?:\\t| {0,${bullet.length}})`);
    const wrapped = lines.slice(index + 1, end).map((next) => next.replace(indent, ''));
    const body = [text, ...wrapped].join('\n').trimEnd();
    if (body === '') return;
    result.rest.push({ lines: lines.slice(unclaimed, index), line: line + unclaimed });
    result.comments.push({
      kind: 'comment',
      author,
      body,
      line: line + index,
      bodyLine: line + index,
    });
    unclaimed = end;
  });
  result.rest.push({ lines: lines.slice(unclaimed), line: line + unclaimed });
  return result;
}
