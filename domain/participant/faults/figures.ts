import type { Check, Fault } from './fault.js';
import { isUnder, quoteOf } from './page.js';
import { figuresIn, type Figure } from './stated-figures.js';

/** Figures here are of another time or another plan. */
const OTHER_WORLD =
  /\b(?:alternatives?|options?|(?<!goals (?:and|&) )background|problem|prior art|history|change ?log|examples?|future|roadmap|timeline|milestones?|phases?|estimates?|scenarios?|competit\w+|benchmarks?|(?:month|week|year) \d)\b/i;
const MOST_FIGURES = 500;

/** Figures further apart than this are seldom of one thing. */
const WIDEST_RATIO = 15;
const ENGLISH = /\b(?:the|and|of|to|is|are|for|with|after|in)\b/gi;
const FOREIGN =
  /\b(?:de|la|el|por|para|und|der|les|dan|yang|nie)\b|[^\P{L}\p{Script=Latin}]{2,}/giu;

function differ(one: Figure, other: Figure): boolean {
  const ratio = Math.max(one.value / other.value, other.value / one.value);
  return ratio > (one.measure === 'share' ? 1 : 1.03) && ratio <= WIDEST_RATIO;
}

/** Whether the two clauses say enough of the same to be about one thing. */
function areOfOneThing(one: Figure, other: Figure): boolean {
  const shared = [...one.words.keys()].filter((word) => other.words.has(word));
  const [fewer = 0, more = 0] = [one, other]
    .map(({ words }) => words.size - shared.length)
    .sort((a, b) => a - b);
  // An access token is not a refresh token.
  const qualifiers = shared.map(
    (word) =>
      [one, other].filter(({ words }) => words.get(word) && !shared.includes(words.get(word) ?? ''))
        .length,
  );
  if (shared.length === 0 || (qualifiers.includes(2) && shared.length < 4)) return false;
  const [a, b] = [one.part, other.part];
  // The rows of one table differ on purpose, as do like lines in the subsections of one section.
  const areRows = a.kind === 'row' && b.kind === 'row';
  const areInOneSection = a.headings.join() === b.headings.join();
  const areInOneChapter = a.belowTitle.length > 0 && a.belowTitle[0] === b.belowTitle[0];
  const areAlike = areRows || (more === 0 && a.kind === b.kind);
  if (areInOneSection ? areRows : areAlike && (areInOneChapter || a.section === b.section))
    return false;
  const areSiblings = a.section === b.section && a.kind !== 'paragraph' && a.kind === b.kind;
  const areCousins =
    a.section !== b.section && a.headings.length > 2 && a.headings.at(-2) === b.headings.at(-2);
  const isSameRole = one.role !== '' && one.role === other.role;
  if (areSiblings && (fewer > 0 || shared.length < 2 || !isSameRole || one.role === 'amount'))
    return false;
  const isRestated = shared.length === 2 && fewer === 0 && more > 0;
  if (areCousins && (one.role === 'amount' || (shared.length < 3 && !isRestated))) return false;
  const roles = [one.role, other.role];
  if (!isSameRole && !roles.includes('') && (shared.length < 3 || roles.includes('rate')))
    return false;
  if (shared.length === 1)
    return isSameRole && more <= 2 && (fewer === 0 || (more === 1 && !qualifiers.includes(1)));
  return (
    fewer <= (shared.length - (isSameRole ? 0 : 1)) / 2 + (shared.length > 2 ? 0.5 : 0) &&
    more <= shared.length + 4
  );
}

export const conflictingFigures: Check = ({ parts, text }) => {
  // In another language, the small words would count as what two clauses share.
  if ((text.match(FOREIGN)?.length ?? 0) > (text.match(ENGLISH)?.length ?? 0)) return [];
  const figures = parts
    .filter((part) => part.kind !== 'heading' && !part.isQuoted && !isUnder(part, OTHER_WORLD))
    .flatMap(figuresIn)
    .slice(0, MOST_FIGURES);
  const faults = new Map<string, Fault>();
  for (const [index, figure] of figures.entries()) {
    const earlier = figures
      .slice(0, index)
      .find(
        (other) =>
          other.measure === figure.measure &&
          other.part !== figure.part &&
          differ(other, figure) &&
          areOfOneThing(other, figure),
      );
    if (!earlier) continue;
    faults.set([earlier.value, figure.value].sort().join(), {
      topic: 'Two figures',
      question: `One place says ${earlier.written} and another ${figure.written}. If they are about one thing, which is right?`,
      blocking: false,
      places: [earlier, figure].map(({ part, written }) => quoteOf(part, written)),
    });
  }
  return [...faults.values()];
};
