// No one sign shows that two figures are of one thing, so several are weighed.
import { isUnder, type Part } from './page.js';
import { rootOf, type Figure } from './stated-figures.js';

/** Two figures that differ, and what the rest of the document says of them. */
export interface Pair {
  figures: [Figure, Figure];
  /** How alike their words are. */
  likeness: number;
  /** The same for the best other match that would explain one of them, where that is weaker. */
  rival: number;
  /** All the document's figures. */
  all: Figure[];
}

const MOST_SHARED = 4;
const FAR_APART = 5;
const SETS_THE_SCENE = /context|motivation|background|problem/i;

export function ratioOf(one: Figure, other: Figure): number {
  return Math.max(one.value / other.value, other.value / one.value);
}

function openingOf({ part }: Figure): string {
  return part.current.split(/[ :]/, 2).join();
}

export function areOfOneThing({ figures, likeness, rival, all }: Pair): boolean {
  const [one, other] = figures;
  const kin = all.filter(({ measure }) => measure === one.measure);
  const agreeIn = (view: (figure: Figure) => unknown): boolean => view(one) === view(other);
  const isOwn = (word = ''): boolean =>
    word !== '' && !(one.context.has(word) && other.context.has(word));
  const ownOf = ({ words }: Figure): number => [...words].filter(isOwn).length;
  const coverOf = (figure: Figure): number =>
    (figure.words.size - ownOf(figure)) / (figure.words.size + 1);
  const shared = [...one.words].filter((word) => other.words.has(word)).length;
  const sameChapter = agreeIn(({ part }) => part.belowTitle[0]);
  const sameSection = agreeIn(({ part }) => part.headings.join());
  const sameList = sameSection && agreeIn(({ part }) => part.kind) && one.part.kind !== 'paragraph';
  const own = figures.map(ownOf);
  // Places that are worded alike set several things side by side, unless nothing tells them apart.
  const isRepeated =
    shared > 1 &&
    own.includes(0) &&
    (!sameChapter || (sameSection && !sameList && !own.some(Boolean) && one.role === other.role));
  const alike = kin.filter((each) => openingOf(each) === openingOf(one));
  const isSeries = new Set(alike.map(({ value }) => value)).size > 2;
  const areWordedAlike = agreeIn(openingOf) || figures.every(({ part }) => part.kind === 'row');
  // What each sign adds was fitted to restated figures that were planted in public documents.
  const signs: Record<string, [points: number, sign: number | boolean]> = {
    start: [-1.1, true],
    closest: [1.6, rival < likeness],
    rival: [-1.5, rival],
    covered: [4, Math.max(...figures.map(coverOf))],
    sharedWord: [0.3, Math.min(shared, MOST_SHARED)],
    sameRole: [1.9, one.role !== '' && one.role === other.role],
    oneRole: [1.1, !agreeIn(({ role }) => role === '')],
    sameUnit: [0.9, agreeIn(({ written }) => written.replace(/^[\d\W]+|s$/g, '').toLowerCase())],
    ownSubjects: [-1.9, figures.every(({ words }) => isOwn([...words][0]))],
    parallel: [-5, areWordedAlike && (!isRepeated || isSeries)],
    sameChapter: [-1.1, sameChapter],
    sameList: [-2, sameList],
    beforeAndAfter: [-1.7, !agreeIn(({ part }) => isUnder(part, SETS_THE_SCENE))],
    farApart: [-2.4, ratioOf(one, other) > FAR_APART],
    pixels: [-1.8, one.measure === 'pixels'],
    kin: [-0.8, Math.log(kin.length)],
    crowd: [-0.8, Math.log(all.length)],
  };
  return Object.values(signs).reduce((sum, [points, sign]) => sum + points * Number(sign), 0) > 0;
}

/** From 0 to 1: how alike the words around two figures are. The document's rare words count most. */
export function likenessIn(parts: Part[]): (one: Figure, other: Figure) => number {
  const counts = new Map<string, number>();
  for (const { current } of parts)
    for (const word of new Set(current.match(/\p{L}+/gu)?.map(rootOf)))
      counts.set(word, (counts.get(word) ?? 0) + 1);
  // The fewer words a clause has, the more its heading says what it is about.
  const weight = ({ words, context }: Figure, word: string): number =>
    (words.has(word) ? 1 : Number(context.has(word)) / Math.max(1, words.size)) *
    Math.log(2 + parts.length / (counts.get(word) ?? 1));
  const product = (one: Figure, other: Figure): number =>
    [...one.context].reduce((sum, word) => sum + weight(one, word) * weight(other, word), 0);
  return (one, other) => {
    const shared = product(one, other);
    return shared && shared / Math.sqrt(product(one, one) * product(other, other));
  };
}
