import { splitAll } from './sentences.js';

const WORDS = {
  given: 'Given|Dado que|Dad[oa]|Étant donné que|Étant donné|Angenommen|Дано|Допустим|Diberikan',
  when: 'When|Cuando|Quando|Quand|Lorsque|Wenn|Когда|Ketika',
  then: 'Then|Entonces|Então|Allora|Alors|Dann|Тогда|Maka',
  and: 'And|But|Y|E|Et|Und|И|Dan',
};
const UNSPACED = {
  given: '假[设設如]|[给給]定',
  when: '[当當](?!前)',
  then: '那[么麼]|[则則]',
  and: '[并並而]且',
};
export type Keyword = keyof typeof WORDS;

const OPENINGS = (Object.keys(WORDS) as Keyword[]).map((keyword) => ({
  keyword,
  pattern: new RegExp(`^(?:(?:${WORDS[keyword]})(?=[:,： ]|$)|${UNSPACED[keyword]})[:,： ]*`, 'iu'),
}));
const LATER = `${WORDS.when}|${WORDS.then}`;
const capital = (words: string): string => `(?:${words}|${words.toUpperCase()})[:,： ]`;
const GIVEN = `(?:${capital(WORDS.given)}|${UNSPACED.given})`;
/** Within a sentence, only a capital or a comma tells a keyword from an ordinary word. */
const NEXT = new RegExp(
  `(?:[,;.]? (?:- )?|[，；。] ?)(?=${GIVEN}|${capital(`${LATER}|And`)})|[,;] (?=(?:${LATER.toLowerCase()}) )|[，；] ?(?=${UNSPACED.when}|${UNSPACED.then})`,
  'u',
);

export const FIRST_GIVEN = new RegExp(`(?<=^|[:.·–—)\\]-] |[：。])${GIVEN}`, 'u');

/** The keyword of Given/When/Then that the text opens with, and the rest. */
export function clauseOf(text: string): { keyword: Keyword; text: string } | undefined {
  const { keyword, pattern } = OPENINGS.find((each) => each.pattern.test(text)) ?? {};
  return keyword && pattern && { keyword, text: text.replace(pattern, '') };
}

export function splitClauses(text: string): string[] {
  // With all three in a row, the words need no commas.
  return splitAll(text.replace(/^(given [^,]+?),? (when [^,]+?) (?=then )/i, '$1, $2, '), NEXT);
}
