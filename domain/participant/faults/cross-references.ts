import { keywordsOf, likeness } from '../../workflow-docs/derive/words.js';
import type { Check, Fault } from './fault.js';
import { quoteOf, type Part } from './page.js';

const NUMBERED =
  /(?:\b(?:see|in|under|per|to|from|by) (?:also )?|\(|^|(?<=\. ))(?:section |§ ?)(\d+(?:\.\d+)*)(?!\.\d|\w|:| (?:of|in)\b)/gi;
const APPENDIX = /\b(?:[Ss]ee|in|to) Appendix ([A-Z]|\d)\b(?! (?:of|in)\b)/g;
const TITLE = String.raw`(?:["“]([^"“”]{3,50})["”]|(\p{Lu}[\p{L}-]+(?: [\p{L}&-]+){0,3}?))`;
const NAMED = new RegExp(
  String.raw`\b(?:[Ss]ee|[Ii]n|under|to|[Aa]s|per|from) (?:the ${TITLE} section(?= below| above|[.,;)]| for\b|$)|(?:the )?section (?:on )?["“]([^"“”]{3,50})["”]|["“](\p{Lu}[^"“”]{3,50})["”](?= below| above))`,
  'gu',
);
const OTHER_DOCUMENT =
  /\.md\b|\b(?:RFC|ADR|spec|specification|act|standard|guide|docs|documentation|README|manual)\b/i;
const TOLD_IN =
  /\b(?:explained|described|discussed|covered|detailed|outlined|noted|listed|defined|specified|set out) $/i;
const MOST_READ = 100;

function fault(what: string, part: Part, words: string, blocking: boolean): Fault {
  const question = `This document has no ${what}. Which one is meant?`;
  return { topic: 'Broken reference', question, blocking, places: [quoteOf(part, words)] };
}

/** References in plain words to a part of the document itself, such as "see section 4". */
export const unknownSections: Check = ({ parts }) => {
  const titles = parts
    .filter(({ kind, isBold }) => kind === 'heading' || isBold)
    .map(({ text }) => text);
  const numbers = titles.flatMap((text) => /^\W*(?:section )?(\d+(\.\d+)*)/i.exec(text)?.[1] ?? []);
  const keywords = titles.map(keywordsOf);
  const found = (pattern: RegExp): { part: Part; words: string; name: string }[] =>
    parts
      .flatMap((part) =>
        Array.from(part.prose.matchAll(pattern), ([words, ...names]) => ({
          part,
          words,
          name: names.find(Boolean) ?? '',
        })),
      )
      .slice(0, MOST_READ)
      .filter(({ part, words }) => {
        const { text } = quoteOf(part, words);
        const isHere = /^ (?:above|below)/.test(text.split(words)[1] ?? '');
        return (
          (isHere || !OTHER_DOCUMENT.test(text.replace(words, ''))) &&
          !part.links.some((link) => text.includes(link.text))
        );
      });
  // "Section 4.2" may be the second item of section 4, where no heading is numbered that deep.
  const depth = numbers.reduce((most, own) => Math.max(most, own.split('.').length), 0);
  const hasNumber = (name: string): boolean => {
    const number = name.split('.').slice(0, depth).join('.');
    return numbers.some((own) => own === number || own.startsWith(`${number}.`));
  };
  return [
    ...found(NUMBERED)
      .filter(({ name }) => numbers.length >= 3 && !hasNumber(name))
      .map(({ part, words, name }) => fault(`section ${name}`, part, words, /^see/i.test(words))),
    ...found(APPENDIX)
      .filter(
        ({ name }) =>
          !titles.some((title) => new RegExp(`Appendix ${name}\\b|^${name}[.:)]`, 'i').test(title)),
      )
      .map(({ part, words, name }) => fault(`Appendix ${name}`, part, words, false)),
    ...found(NAMED)
      // A screen has sections too, so it takes "see", "explained in", "above" or "below".
      .filter(
        ({ part, words }) =>
          /^see/i.test(words) ||
          TOLD_IN.test(part.prose.split(words)[0] ?? '') ||
          [' above', ' below'].some((way) => part.prose.includes(words + way)),
      )
      .filter(({ name }) => !keywords.some((title) => likeness(title, keywordsOf(name)) > 0.5))
      .map(({ part, words, name }) => fault(`heading “${name}”`, part, words, false)),
  ];
};
