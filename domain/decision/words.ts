import { plainText } from '../document/outline.js';
import { oneLine, splitFrontMatter } from '../markdown.js';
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

/** The verbs of "why did we choose…", which the decision itself need not use. */
const ASKING = /^(?:decided?|cho(?:ose|se|sen)|pick(?:ed)?|go|went|adopt(?:ed)?|settled?)$/i;

/** Text as the index takes it. Each unspaced character is a token, so any run of them is found. */
export function indexed(text: string): string {
  return text
    .replace(/[^\P{Cc}\n]/gu, ' ')
    .replaceAll('\uFE0F', '')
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
    .map(({ segment }) =>
      segment.replace(/['’]s$|(?<=do|does|did|is|are|was|were|has|have|[co]uld)n['’]t$/i, ''),
    );
  const isQuestion = /^(?:why|when|how|who|what|did)$/i.test(words[0] ?? '');
  const telling = words.filter(
    (word) => !SMALL_WORDS.has(word.toLowerCase()) && !(isQuestion && ASKING.test(word)),
  );
  return [...new Set(telling.length > 0 ? telling : words)];
}

/** The number in a query such as `ADR-4` or `SE-0296`. */
export function numberAsked(query: string): number | undefined {
  const digits = /^(?:[a-z]{2,5}-|(?:adr|rfc|kep) ?)(\d{1,8})$/i.exec(query.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** From the paragraph with the most different matches. Undefined if no text has a match. */
export function snippetOf(marked: string): string | undefined {
  let best = { paragraph: '', matches: 0 };
  for (const source of splitFrontMatter(marked).body.split(/\n\s*\n/)) {
    if (!source.includes(MARKS[0])) continue;
    const paragraph = withoutMarkup(source);
    const words = paragraph.match(MATCH)?.flatMap((match) =>
      match
        .slice(1)
        .toLowerCase()
        .split(/[\s\u200B-]+/),
    );
    const matches = new Set(words).size * (SIGNPOST.test(source) ? 0.5 : 1);
    if (matches > best.matches) best = { paragraph, matches };
  }
  if (best.matches === 0) return undefined;
  const lead = unindexed(best.paragraph.slice(0, best.paragraph.indexOf(MARKS[0])));
  const text = unindexed(best.paragraph);
  if (lead.length <= LEAD_LENGTH) return asSnippet(text);
  const tail = text.slice(lead.length - LEAD_LENGTH);
  return asSnippet(`…${tail.replace(/^\S{0,20}\s+|^\p{Cs}/u, '')}`);
}

/** What looks like a tag stays, since a comment that says `Vec<T>` means it. Indexed text has no U+0001. */
function withoutMarkup(source: string): string {
  const untagged = source.replace(/^\s*#+ /gm, '').replaceAll('<', '\u0001');
  return plainText(untagged).replaceAll('\u0001', '<');
}

export function asSnippet(text: string): string {
  return shorten(oneLine(text), SNIPPET_LENGTH);
}
