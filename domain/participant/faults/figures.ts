import type { Check, Fault } from './fault.js';
import { isUnder, quoteOf, type Part } from './page.js';
import { figuresIn, rootOf, type Figure } from './stated-figures.js';

/** Figures here are of another time or another plan. */
const OTHER_WORLD =
  /\b(?:alternatives?|(?<!cons of the )options?|prior art|history|change ?log|examples?|future|roadmap|timeline|milestones?|phases?|estimates?|scenarios?|competit\w+|benchmarks?|(?:month|week|year) \d)\b/i;
const MOST_FIGURES = 500;
const MOST_COMPARED = 3;
const LEAST_LIKENESS = 0.17;
/** Figures further apart than this are seldom of one thing. */
const WIDEST_RATIO = 15;
const WIDEST_LOOSE_RATIO = 5;
/** One clause says again what the other says: so many words of it, and so much. */
const RESTATED = { words: 2, likeness: 0.45 };
const ENGLISH = /\b(?:the|and|of|to|is|are|for|with|after|in)\b/gi;
const FOREIGN = /\b(?:de|la|el|por|para|und|der|les|dan|yang|nie)\b|[^\P{L}a-z]+/giu;

function differ(one: Figure, other: Figure): boolean {
  const ratio = Math.max(one.value / other.value, other.value / one.value);
  const widest = one.isLoose || other.isLoose ? WIDEST_LOOSE_RATIO : WIDEST_RATIO;
  return ratio > (/^(?:time|size)/.test(one.measure) ? 1.03 : 1) && ratio <= widest;
}

/** The places stand side by side, as rows and like items do, so their figures differ on purpose. */
function areSideBySide(one: Figure, other: Figure): boolean {
  const [{ part: a, words }, { part: b, words: others }] = [one, other];
  const areListed = a.kind === 'item' && b.kind === 'item';
  const leadIn = [a, b].every(({ text }) => text.endsWith(':'));
  if (leadIn || (a.kind === 'row' && b.kind === 'row')) return true;
  if (a.headings.join() === b.headings.join()) return a === b || areListed;
  const areWordedAlike =
    a.kind === b.kind && [...words.keys()].join() === [...others.keys()].join();
  const areInOneChapter = a.belowTitle.length > 1 && a.belowTitle[0] === b.belowTitle[0];
  const areLikeItems = areListed && sharedBy(one, other).length < 3;
  return (areLikeItems || areWordedAlike) && (areInOneChapter || a.section === b.section);
}

function sharedBy(one: Figure, other: Figure): string[] {
  return [...one.words.keys()].filter((word) => other.words.has(word));
}

/** Each names its own kind of the thing: an access token is not a refresh token. */
function areOfTwoKinds(one: Figure, other: Figure): boolean {
  const shared = sharedBy(one, other);
  const ownKind = ({ words }: Figure, word: string): boolean =>
    Boolean(words.get(word)) && !shared.includes(words.get(word) ?? '');
  // Two kinds are set out in the same words, but for the one that tells them apart.
  const isReworded =
    shared.length >= 4 && [one, other].every(({ words }) => words.size > shared.length + 1);
  const roles = [one.role, other.role];
  const times = [one.time, other.time];
  return (
    (times.includes('before') && times.includes('after')) ||
    [one, other].some(({ head }) => head !== '' && !shared.includes(head)) ||
    (!isReworded && shared.some((word) => ownKind(one, word) && ownKind(other, word))) ||
    (one.name !== other.name && one.name !== '' && other.name !== '') ||
    (roles.includes('least') && roles.includes('limit')) ||
    (one.role !== other.role &&
      !roles.includes('') &&
      shared.length < (roles.includes('rate') ? 3 : 2))
  );
}

/** From 0 to 1: how much of the shorter clause the other repeats, its rare words counting most. */
function likenessOf(one: Figure, other: Figure, weightOf: (word: string) => number): number {
  const total = (words: Iterable<string>): number =>
    [...words].reduce((sum, word) => sum + weightOf(word), 0);
  const totals = [one, other].map(({ words }) => total(words.keys()));
  return total(sharedBy(one, other)) / (Math.min(...totals) * 0.75 + Math.max(...totals) * 0.25);
}

/** A word that few parts of the document use says more about what a figure is of. */
function weightsIn(parts: Part[]): (word: string) => number {
  const counts = new Map<string, number>();
  for (const { current } of parts)
    for (const word of new Set(current.match(/\p{L}+/gu)?.map(rootOf)))
      counts.set(word, (counts.get(word) ?? 0) + 1);
  return (word) => Math.log(2 + parts.length / (counts.get(word) ?? 1));
}

/** One shared word may be chance, the more so among many like figures and in terse lists. */
function likenessNeeded(one: Figure, other: Figure, peers: Figure[]): number {
  if (rootOf(one.noun ?? '') !== rootOf(other.noun ?? '')) return 0.55;
  const shared = sharedBy(one, other);
  const isBoundAlike = one.role === other.role ? one.role !== '' : one.head + other.head !== '';
  if (one.anchor !== '' && one.anchor === other.anchor && isBoundAlike && !one.noun)
    return LEAST_LIKENESS;
  if (one.isLoose || other.isLoose) {
    const own = shared.filter((word) => word !== rootOf(one.noun ?? ''));
    return own.length < RESTATED.words
      ? Infinity
      : RESTATED.likeness - 0.05 * (own.length - RESTATED.words);
  }
  const isTerse = Math.min(one.words.size, other.words.size) <= 3;
  if (shared.length === 1 && !isTerse && one.role !== other.role) return Infinity;
  const areListed = [one, other].every(({ part }) => part.kind === 'item' || part.kind === 'row');
  const chance = 0.01 * Math.min(peers.length, 40) + (areListed ? 0.25 : 0);
  return LEAST_LIKENESS + chance / shared.length;
}

/** The words fit a third value too, or one of the places gives both values itself. */
function isExplained(earlier: Figure, figure: Figure, peers: Figure[]): boolean {
  const shared = sharedBy(earlier, figure);
  const givesToo = ({ part }: Figure, other: Figure): boolean =>
    peers
      .filter((peer) => peer.part === part && !differ(peer, other))
      .some(({ value }) => Math.abs(value / other.value - 1) < 0.05);
  const isThird = (peer: Figure): boolean =>
    (earlier.isLoose || figure.isLoose || !peer.isLoose) &&
    differ(peer, figure) &&
    differ(peer, earlier) &&
    shared.every((word) => peer.words.has(word));
  return peers.some(isThird) || givesToo(earlier, figure) || givesToo(figure, earlier);
}

/** Two counts are of one thing only if they count the same, or one is of a setting that the other names. */
function areComparable(one: Figure, other: Figure): boolean {
  const [ours, theirs] = [rootOf(one.noun ?? ''), rootOf(other.noun ?? '')];
  const isSetting = [one, other].some(({ noun }) => !noun?.endsWith('s'));
  const isNamed = isSetting && (one.words.has(theirs) || other.words.has(ours));
  const isBeyond = (single: Figure, range: Figure): boolean =>
    `${single.measure} range` === range.measure && single.value > range.value;
  const isOneMeasure =
    one.measure === other.measure || isBeyond(one, other) || isBeyond(other, one);
  return isOneMeasure && (ours === theirs || isNamed);
}

export const conflictingFigures: Check = ({ parts, text }) => {
  // In another language, the small words would count as what two clauses share.
  if ((text.match(FOREIGN)?.length ?? 0) > (text.match(ENGLISH)?.length ?? 0)) return [];
  const figures = parts
    .filter((part) => !part.isQuoted && !isUnder(part, OTHER_WORLD))
    .flatMap(figuresIn)
    .slice(0, MOST_FIGURES);
  const weightOf = weightsIn(parts);
  const faults = new Map<string, Fault>();
  for (const [index, figure] of figures.entries()) {
    const peers = figures.filter((other) => other !== figure && areComparable(other, figure));
    const likeness = (other: Figure): number => likenessOf(other, figure, weightOf);
    const earlier = figures
      .slice(0, index)
      .filter((other) => areComparable(other, figure) && differ(other, figure))
      .filter((other) => likeness(other) >= likenessNeeded(other, figure, peers))
      .filter((other) => !areSideBySide(other, figure) && !areOfTwoKinds(other, figure))
      .sort((a, b) => likeness(b) - likeness(a))
      .slice(0, MOST_COMPARED)
      .find((other) => !isExplained(other, figure, peers));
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
