import { LRUCache } from 'lru-cache';
import { LIMITS } from '../limits.js';
import { readPassages, type Passage } from './passages.js';
import type { ChecklistPoint, GeneralPoint } from './personas/persona.js';
import type { Review } from './review.js';
import { fold, termFinder, type TermFinder, type TermMatch } from './terms.js';

export interface Sentence {
  text: string;
  folded: string;
  /** The folded headings above it, but for the title. */
  headings: string;
  section?: string | undefined;
  /** The person whose comment it is from; undefined in the proposal. */
  author?: string | undefined;
  /** It is part of the proposal, and neither background nor ruled out. */
  describesPlan: boolean;
  /** It asks, worries or puts off, so it settles nothing. */
  unsettled: boolean;
}

export type Coverage =
  | { state: 'not_applicable' }
  | { state: 'covered'; evidence: Sentence }
  | { state: 'open'; evidence: Sentence | undefined };

const TITLE_LABEL = /^\w+: /;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s+|(?<=[。！？])/;
const ASKS = /\?["')]?$/;
const PLACEHOLDER = /^(?:\[.*\]|\{.*\}|\P{L}+)$/u;
const OPENS_ITEM = /^(?:q|question|concern|todo|action):/;
const PUTS_OFF =
  /\b(?:tbd|tbc|todo|to be (?:decided|determined|defined|confirmed)|not (?:yet|decided|sure)|undecided|unclear|(?:have|has)(?:n't| not) (?:decided|thought|looked)|still (?:need|open)|(?<=\bwe )need (?:an?|some)|(?:is|are) missing|(?:decide|figure|think|worry|sort|work|add|come|handle)\w* (?:\S+ ){0,5}later|(?:for|until) later)\b/;
const OPEN_SECTION = /\b(?:(?:open|unresolved) (?:question|issue|point)s?|to ?do)\b/;
const EXCLUDED_SECTION = /\b(?:non goals?|out of scope|alternatives?|rejected)\b/;
const BACKGROUND_SECTION = /^(?:[\d. ]+|the )?(?:problem(?: statement)?|background|motivation)$/i;
const NOT_THE_DESIGN = /\b(?:context|overview|introduction|roadmap|future)\b/;
const FORBIDS = /^(?:no|never) /;
const LACKS = /\b(?:no|without|lacks?|ha(?:s|ve))\b/;
const NEGATED = /(?:\b(?:no|not|never|without|nor|lacks?)|n't) (?:[^\s,;:]+ ){0,3}$/;
const EXPLAINED = /\b(?:because|since|need(?:s|ed)?|required?|necessary|applicable)\b/;
const NEGATION_REACH = 60;

/** Every checklist in a turn reads the same proposal, and reading it is most of the work. */
const recentProposals = new LRUCache<string, Sentence[]>({
  maxSize: LIMITS.documentBytes,
  sizeCalculation: (_sentences, key) => key.length,
});

/** The proposal and people's comments. What agents say covers nothing: they do not own the plan. */
export function readSentences({ proposal, comments, title }: Review): Sentence[] {
  const key = `${title}\n${proposal}`;
  const stated =
    recentProposals.get(key) ??
    readPassages(proposal).flatMap((passage) => sentencesOf(passage, title));
  recentProposals.set(key, stated);
  const added = comments
    .filter(({ agent }) => !agent)
    .flatMap(({ author, body }) =>
      readPassages(body)
        .filter(({ kind }) => kind === 'prose')
        .flatMap((passage) => sentencesOf(passage, title, author)),
    );
  return [...stated, ...added];
}

function sentencesOf(passage: Passage, title: string, author?: string): Sentence[] {
  const sections = passage.headings.filter(
    (heading) => heading.replace(TITLE_LABEL, '') !== title.replace(TITLE_LABEL, ''),
  );
  const headings = fold(sections.join('\n'));
  const section = sections.at(-1);
  const isAside = EXCLUDED_SECTION.test(headings) || BACKGROUND_SECTION.test(section ?? '');
  const describesPlan = author === undefined && !isAside;
  // Code only shows that its section is not empty.
  const texts = passage.kind === 'code' ? [''] : passage.text.split(SENTENCE_END);
  let inOpenItem = OPEN_SECTION.test(headings);
  return texts.map((text) => {
    const folded = fold(text);
    inOpenItem ||= OPENS_ITEM.test(folded);
    const unsettled = inOpenItem || [ASKS, PLACEHOLDER, PUTS_OFF].some((sign) => sign.test(folded));
    return { text, folded, headings, section, author, describesPlan, unsettled };
  });
}

/** Compiles a point's terms once, for use on every review. */
export function coverageCheck(point: ChecklistPoint): (sentences: Sentence[]) => Coverage {
  const findCover = termFinder(point.covered_by);
  const findTrigger = point.applies_when && termFinder(point.applies_when);
  return (sentences) => {
    const trigger = findTrigger && mostTelling(sentences, findTrigger);
    if (sentences.length === 0 || (findTrigger && !trigger)) return { state: 'not_applicable' };

    let admission: Sentence | undefined;
    let section = { headings: '', isAbout: false };
    for (const sentence of sentences) {
      const { folded, headings, author } = sentence;
      if (headings !== section.headings) {
        section = { headings, isAbout: findCover(headings).length > 0 };
      }
      const matches = findCover(folded);
      if (matches.length === 0 && !section.isAbout) continue;
      if (settles(sentence, matches)) return { state: 'covered', evidence: sentence };
      if (author === undefined) admission ??= sentence;
    }
    return { state: 'open', evidence: admission ?? trigger };
  };
}

/**
 * Whether a built-in question is worth asking: two sentences of one section use two of its terms and
 * nothing touches on the answer, or a section uses a term and admits the lack.
 */
export function evidenceCheck(point: GeneralPoint): (sentences: Sentence[]) => boolean {
  const findTrigger = termFinder(point.applies_when ?? []);
  const findCover = termFinder(point.covered_by ?? []);
  return (sentences) => {
    const plan = sentences.filter(
      ({ describesPlan, headings }) => describesPlan && !NOT_THE_DESIGN.test(headings),
    );
    const uses = plan.flatMap((sentence) => {
      const match = findTrigger(sentence.folded).find((each) => !isNegated(sentence, each));
      return match && !FORBIDS.test(sentence.folded)
        ? { term: match.term, section: sentence.section }
        : [];
    });
    const touching = sentences.filter(
      ({ folded, author }) => !author && findCover(folded).length > 0,
    );
    const admits = ({ describesPlan, unsettled, section, folded }: Sentence): boolean =>
      describesPlan &&
      !unsettled &&
      LACKS.test(folded) &&
      uses.some((use) => use.section === section);
    if (touching.length > 0) return touching.some(admits);
    return uses.some(
      (use) =>
        point.isPlain ||
        uses.some(({ term, section }) => section === use.section && term !== use.term),
    );
  };
}

/** The first sentence of the proposal that uses the earliest-listed term. */
function mostTelling(sentences: Sentence[], find: TermFinder): Sentence | undefined {
  let best: { sentence: Sentence; term: number } | undefined;
  for (const sentence of sentences) {
    if (!sentence.describesPlan) continue;
    for (const match of find(sentence.folded)) {
      const isBetter = match.term < (best?.term ?? Infinity);
      if (isBetter && !isNegated(sentence, match)) best = { sentence, term: match.term };
    }
  }
  return best?.sentence;
}

/** "There is no rollback" settles nothing; "no rollback is needed" does. */
function settles(sentence: Sentence, matches: TermMatch[]): boolean {
  if (sentence.unsettled) return false;
  const isDenied = matches.length > 0 && matches.every((match) => isNegated(sentence, match));
  return !isDenied || EXPLAINED.test(sentence.folded);
}

function isNegated({ folded }: Sentence, { offset }: TermMatch): boolean {
  return NEGATED.test(folded.slice(Math.max(0, offset - NEGATION_REACH), offset));
}
