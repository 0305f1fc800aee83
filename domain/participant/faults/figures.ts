import type { Check, Fault } from './fault.js';
import { isUnder, quoteOf, type Part } from './page.js';
import { areOfOneThing, likenessIn, ratioOf } from './same-thing.js';
import { figuresIn, rootOf, type Figure } from './stated-figures.js';

/** Figures here are of another time or another plan. */
const OTHER_WORLD =
  /\b(?:alternatives?|(?<!cons of the )options?|prior art|history|change ?log|examples?|future|roadmap|timeline|milestones?|phases?|estimates?|revenue|market|projections?|scenarios?|competit\w+|benchmarks?|(?:month|week|year) \d)\b/i;
const MOST_FIGURES = 300;
const MOST_COMPARED = 8;
/** Figures further apart than this are seldom of one thing. */
const WIDEST_RATIO = 15;
const ENGLISH = /\b(?:the|and|of|to|is|are|for|with|after|in)\b/gi;
const FOREIGN = /\b(?:de|la|el|por|para|und|der|les|dan|yang|nie)\b|[^\P{L}a-z]+/giu;

function differ(one: Figure, other: Figure): boolean {
  return ratioOf(one, other) > (/^(?:time|size)/.test(one.measure) ? 1.03 : 1);
}

/** One place, or two that each introduce something, give different figures on purpose. */
function areSideBySide({ part: one }: Figure, { part: other }: Figure): boolean {
  const introduces = ({ kind, text }: Part): boolean => kind === 'heading' || text.endsWith(':');
  return one === other || (introduces(one) && introduces(other));
}

/** A floor and a ceiling, how often and how early, today and the aim, a change and a level, or p95 and p99. */
function areOpposed(one: Figure, other: Figure): boolean {
  const said = [one.role, other.role, one.time, other.time];
  return (
    (said.includes('before') && said.includes('after')) ||
    one.isChange !== other.isChange ||
    (said.includes('lead') && said.includes('rate')) ||
    (said.includes('least') && said.includes('limit') && one.measure !== 'count') ||
    (one.name !== other.name && one.name !== '' && other.name !== '')
  );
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

/** In one section, there is only one number of all the things of a name. */
function areRivalTotals(one: Figure, other: Figure): boolean {
  const [ours, theirs] = [one, other].map(({ written }) => written.replace(/^\S+/, ''));
  const isNear = one.part !== other.part && one.part.headings.join() === other.part.headings.join();
  return one.isTotal && other.isTotal && isNear && ours === theirs && differ(one, other);
}

function mayConflict(one: Figure, other: Figure): boolean {
  const isNear = differ(one, other) && ratioOf(one, other) <= WIDEST_RATIO;
  return isNear && !areSideBySide(one, other) && !areOpposed(one, other);
}

export const conflictingFigures: Check = ({ parts, text }) => {
  // In another language, the small words would count as what two clauses share.
  if ((text.match(FOREIGN)?.length ?? 0) > (text.match(ENGLISH)?.length ?? 0)) return [];
  const figures = parts
    .filter((part) => !part.isQuoted && !isUnder(part, OTHER_WORLD))
    .flatMap(figuresIn)
    .slice(0, MOST_FIGURES);
  if (figures.length < 2) return [];
  const likeness = likenessIn(parts);
  const peersOf = (figure: Figure): Figure[] =>
    figures
      .filter((other) => other !== figure && areComparable(other, figure))
      .map((other) => ({ other, share: likeness(figure, other) }))
      .filter(({ share }) => share > 0)
      .sort((a, b) => b.share - a.share)
      .slice(0, MOST_COMPARED)
      .map(({ other }) => other);
  const peers = new Map(figures.map((figure) => [figure, peersOf(figure)]));
  const rivalOf = (one: Figure, other: Figure): number => {
    const rival = peers.get(one)?.find((peer) => differ(peer, other));
    return rival ? likeness(one, rival) : 0;
  };
  // A place that gives both values tells them apart.
  const gives = (one: Figure, other: Figure): boolean =>
    peers.get(one)?.some((peer) => peer.part === one.part && !differ(peer, other)) ?? false;
  const faults = new Map<string, Fault>();
  const asked = new Set<Figure>();
  for (const one of figures) {
    if (asked.has(one)) continue;
    const other = peers.get(one)?.find(
      (peer) =>
        areRivalTotals(one, peer) ||
        (mayConflict(one, peer) &&
          !gives(one, peer) &&
          !gives(peer, one) &&
          areOfOneThing({
            figures: [one, peer],
            likeness: likeness(one, peer),
            rival: Math.min(rivalOf(one, peer), rivalOf(peer, one)),
            all: figures,
          })),
    );
    if (!other || asked.has(other)) continue;
    asked.add(one).add(other);
    const [earlier, later] = other.part.line < one.part.line ? [other, one] : [one, other];
    faults.set([earlier.value, later.value].sort().join(), {
      topic: 'Two figures',
      question: `One place says ${earlier.written} and another ${later.written}. If they are about one thing, which is right?`,
      blocking: false,
      places: [earlier, later].map(({ part, written }) => quoteOf(part, written)),
    });
  }
  return [...faults.values()];
};
