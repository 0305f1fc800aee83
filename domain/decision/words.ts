import { oneLine } from '../markdown.js';
import { shorten } from '../words.js';

const SNIPPET_LENGTH = 240;
/** How much of a snippet may come before its first match. */
const LEAD_LENGTH = 80;

/** Scripts in which a word has no space around it, or has its particles joined to it. */
export const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}';
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'gu');
const GAP = '\u200B';
/** The index puts these around each match. */
export const MARKS = ['\u0002', '\u0003'] as const;
const MATCH = new RegExp(`${MARKS[0]}[^${MARKS[1]}]*`, 'g');
/** A heading, or a table of contents. */
const SIGNPOST = /^\s*#+ .*\s*$|\]\(#/;

export const SMALL_WORDS: ReadonlySet<string> = new Set(
  `a about an and are as at be been but by can could did do does for from had has have how i if in
  into is it its not of on or our should so than that the their them then there these they this to
  us was we were what when where which who why will with would you your`.split(/\s+/),
);

/** Text as the index takes it. Each unspaced character is a token, so any run of them is found. */
export function indexed(text: string): string {
  return text
    .replace(/[^\P{Cc}\n]/gu, ' ')
    .replace(/[０-９Ａ-Ｚａ-ｚｦ-ﾟﬀ-ﬆ]+/g, (variant) => variant.normalize('NFKC'))
    .normalize('NFC')
    .replace(UNSPACED_CHARACTER, `${GAP}$&${GAP}`);
}

export function unindexed(text: string): string {
  return text.replaceAll(GAP, '').replaceAll(MARKS[0], '').replaceAll(MARKS[1], '');
}

/** The words that a match must have. Those of a question, such as "why did we", are not among them. */
export function queryWords(query: string): string[] {
  const words = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(query)]
    .filter(({ segment }) => /[\p{L}\p{N}]/u.test(segment))
    .map(({ segment }) => segment.replace(/['’]s$/i, ''));
  const telling = words.filter((word) => !SMALL_WORDS.has(word.toLowerCase()));
  return [...new Set(telling.length > 0 ? telling : words)];
}

/** From the paragraph with the most different matches. Undefined if no text has a match. */
export function snippetOf(marked: string): string | undefined {
  let best = { paragraph: '', matches: 0 };
  for (const paragraph of marked.split(/\n\s*\n/)) {
    const words = paragraph.match(MATCH)?.flatMap((match) =>
      match
        .slice(1)
        .toLowerCase()
        .split(/[\s\u200B-]+/),
    );
    const matches = new Set(words).size * (SIGNPOST.test(paragraph) ? 0.5 : 1);
    if (matches > best.matches) best = { paragraph, matches };
  }
  if (best.matches === 0) return undefined;
  const lead = unindexed(best.paragraph.slice(0, best.paragraph.indexOf(MARKS[0])));
  const text = unindexed(best.paragraph);
  if (lead.length <= LEAD_LENGTH) return asSnippet(text);
  const tail = text.slice(lead.length - LEAD_LENGTH);
  return asSnippet(`…${tail.replace(/^\S{0,20}\s+|^\p{Cs}/u, '')}`);
}

export function asSnippet(text: string): string {
  return shorten(oneLine(text), SNIPPET_LENGTH);
}
