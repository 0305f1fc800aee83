import { stemmer } from 'stemmer';
import { splitFrontMatter } from '../markdown.js';
import { tokensOf } from '../markdown/reading.js';
import { SMALL_WORDS, UNSPACED } from './words.js';

const MOST_RELATED = 3;
/** The start of a document says what it is about. */
const READ_CHARACTERS = 20_000;
const TERMS = 40;
/** A word of the title counts as this many in the text. */
const TITLE_WEIGHT = 12;
const LEAST_LIKENESS = 0.25;
const LEAST_SHARED_TERMS = 2;

const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
/** Words that any proposal may use, whatever it is about. A small log cannot show that they are common. */
const FILLER = new Set(
  `accept add adr all also any approve author bad because chosen con consider context current date
  decide decision document draft each epic good just kep like make may more must need new no one
  only option other outcome over owner prd pro product propose proposal reject review rfc same see
  some stakeholder status such support team use version want way`
    .split(/\s+/)
    .map(stemmer),
);

/** A document's most frequent words by their stem, each with one spelling. */
export type Terms = Map<string, { word: string; count: number }>;

/** Headings, comments, code blocks and addresses are left out, as documents of one kind share them. */
export function termsOf(title: string, text: string): Terms {
  const tokens = tokensOf(splitFrontMatter(text).body.slice(0, READ_CHARACTERS));
  const prose = tokens
    .filter((token, index) => token.type === 'inline' && tokens[index - 1]?.type !== 'heading_open')
    .flatMap(({ children }) => children ?? [])
    .map(({ type, content }) => (type === 'text' || type === 'code_inline' ? content : '\n'))
    .join(' ')
    .replace(/https?:\S+|@[\w/-]+/g, '');
  const terms: Terms = new Map();
  for (const [source, weight] of [
    [title, TITLE_WEIGHT],
    [prose, 1],
  ] as const) {
    for (const word of wordsOf(source)) {
      const stem = stemmer(word);
      if (SMALL_WORDS.has(word) || FILLER.has(stem)) continue;
      terms.set(stem, { word, count: (terms.get(stem)?.count ?? 0) + weight });
    }
  }
  return new Map([...terms].sort(([, a], [, b]) => b.count - a.count).slice(0, TERMS));
}

/** In a script without spaces, each pair of characters stands for a word. */
function wordsOf(text: string): string[] {
  return [...text.toLowerCase().matchAll(WORD)].flatMap(([word, unspaced]) => {
    if (!unspaced) return word.length > 1 && /\p{L}/u.test(word) ? [word] : [];
    const characters = [...unspaced];
    return characters.slice(1).map((second, index) => `${characters[index]}${second}`);
  });
}

/** How much a word tells, if `count` of `total` decisions have it. */
export function rarity(count: number, total: number): number {
  return Math.log((total + 2) / Math.max(count, 1));
}

/** The candidates whose words are enough like `own`, most alike first. It is the cosine of tf-idf weights. */
export function mostAlike<Candidate extends { terms: Terms }>(
  own: Terms,
  candidates: Candidate[],
  rarityOf: (word: string) => number,
): Candidate[] {
  const weigh = (terms: Terms): Map<string, number> => {
    const weights = [...terms].map(
      ([stem, { word, count }]) => [stem, Math.sqrt(count) * rarityOf(word)] as const,
    );
    const length = Math.hypot(...weights.map(([, weight]) => weight));
    return new Map(weights.map(([stem, weight]) => [stem, weight / length]));
  };
  const mine = weigh(own);
  return candidates
    .map((candidate) => {
      const shared = [...weigh(candidate.terms)].filter(([stem]) => mine.has(stem));
      const likeness = shared.reduce(
        (sum, [stem, weight]) => sum + weight * (mine.get(stem) ?? 0),
        0,
      );
      return { candidate, likeness: shared.length < LEAST_SHARED_TERMS ? 0 : likeness };
    })
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, MOST_RELATED)
    .map(({ candidate }) => candidate);
}
