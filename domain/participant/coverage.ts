import { readPassages, type Passage } from './passages.js';
import type { ChecklistPoint } from './personas/persona.js';
import type { Review } from './review.js';
import { fold, termFinder, type TermFinder } from './terms.js';

export interface Sentence {
  text: string;
  folded: string;
  /** The folded headings above it, but for the title. */
  headings: string;
  section?: string | undefined;
  /** The person whose comment it is from; undefined in the proposal. */
  author?: string | undefined;
  /** It asks, worries or puts off, so it settles nothing. */
  unsettled: boolean;
}

export type Coverage =
  | { state: 'not_applicable' }
  | { state: 'covered'; evidence: Sentence }
  | { state: 'open'; evidence: Sentence | undefined };

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s+|(?<=[。！？])/;
const ASKS = /[?？]["')]?$/;
const OPENS_ITEM = /^(?:q|question|concern|todo|action):/;
const PUTS_OFF =
  /\b(?:tbd|tbc|todo|to be (?:decided|determined|defined|confirmed)|not (?:yet|decided|sure)|undecided|unclear|(?:have|has)(?:n't| not) (?:decided|thought|looked)|still (?:need|open)|(?:is|are) missing|(?:decide|figure|think|worry|sort|work|add|come|handle)\w* (?:\S+ ){0,5}later|(?:for|until) later)\b/;
const OPEN_SECTION = /\b(?:(?:open|unresolved) (?:question|issue|point)s?|to ?do)\b/;
const EXCLUDED_SECTION = /\b(?:non goals?|out of scope|alternatives?|rejected)\b/;
const NEGATED = /(?:\b(?:no|not|never|without|nor|lacks?)|n't) (?:[^\s,;:]+ ){0,3}$/;
const EXPLAINED = /\b(?:because|since|need(?:s|ed)?|required?|necessary|applicable)\b/;
const NEGATION_REACH = 60;

/** The proposal and people's comments. What agents say covers nothing: they do not own the plan. */
export function readSentences({ proposal, comments, title }: Review): Sentence[] {
  const stated = readPassages(proposal).flatMap((passage) => sentencesOf(passage, title));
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
  const sections = passage.headings.filter((heading) => !title || !heading.endsWith(title));
  const place = { headings: fold(sections.join('\n')), section: sections.at(-1), author };
  // Code only shows that its section is not empty.
  if (passage.kind === 'code') return [{ ...place, text: '', folded: '', unsettled: false }];
  let inOpenItem = OPEN_SECTION.test(place.headings);
  return passage.text.split(SENTENCE_END).map((text) => {
    const folded = fold(text);
    inOpenItem ||= OPENS_ITEM.test(folded);
    const unsettled = inOpenItem || ASKS.test(folded) || PUTS_OFF.test(folded);
    return { ...place, text, folded, unsettled };
  });
}

/** Compiles a point's terms once, for use on every review. */
export function coverageCheck(point: ChecklistPoint): (sentences: Sentence[]) => Coverage {
  const findCover = termFinder(point.covered_by);
  const findTrigger = point.applies_when && termFinder(point.applies_when);
  return (sentences) => {
    const trigger = findTrigger && sentences.find((sentence) => raises(sentence, findTrigger));
    if (findTrigger && !trigger) return { state: 'not_applicable' };

    const mentions = sentences.filter(
      ({ folded, headings }) => findCover(folded).length > 0 || findCover(headings).length > 0,
    );
    const cover = mentions.find((sentence) => settles(sentence, findCover));
    if (cover) return { state: 'covered', evidence: cover };
    const admission = mentions.find(({ author }) => author === undefined);
    return { state: 'open', evidence: admission ?? trigger };
  };
}

function raises({ folded, headings, author }: Sentence, find: TermFinder): boolean {
  return author === undefined && affirms(folded, find(folded)) && !EXCLUDED_SECTION.test(headings);
}

/** "There is no rollback" settles nothing; "no rollback is needed" does. */
function settles({ folded, unsettled }: Sentence, find: TermFinder): boolean {
  if (unsettled) return false;
  const offsets = find(folded);
  const onlyInHeading = offsets.length === 0;
  return onlyInHeading || affirms(folded, offsets) || EXPLAINED.test(folded);
}

function affirms(folded: string, offsets: number[]): boolean {
  return offsets.some(
    (offset) => !NEGATED.test(folded.slice(Math.max(0, offset - NEGATION_REACH), offset)),
  );
}
