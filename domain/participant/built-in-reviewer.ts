import { counted } from '../words.js';
import { askedBy, faultWithHistory, pointWithHistory, type Asked } from './asked.js';
import type { CheckedPoint } from './checklist-comment.js';
import { checked, replyOn, voteOn } from './checklist-reply.js';
import { coverageCheck, evidenceCheck, readSentences } from './coverage.js';
import type { Fault, Surroundings } from './faults/fault.js';
import type { Page } from './faults/page.js';
import type { Persona } from './personas/persona.js';
import type { Reply, Review } from './review.js';

const MOST_GENERAL_QUESTIONS = 3;
/** So that one kind of fault does not crowd out the others. The rest come up as these are mended. */
const MOST_FAULTS_OF_A_KIND = 4;
/** Each is looked for among the earlier questions, which takes time. */
const MOST_FAULTS_READ = 100;

/** A built-in persona without a model: the faults that it can show, then a few general questions. */
export function builtInReviewer(
  name: string,
  persona: Persona,
): (review: Review, page: Page, surroundings: Surroundings) => Reply {
  const checks = persona.checklist.map((general) => {
    const point = { covered_by: [], applies_when: [], ...general, blocking: false };
    return { point, check: coverageCheck(point), isEvident: evidenceCheck(general) };
  });
  return (review, page, surroundings) => {
    const sentences = readSentences(review);
    const asked = askedBy(name, review);
    const faults = persona.checks.flatMap((check) => {
      const found = check(page, { ...surroundings, path: review.path })
        .slice(0, MOST_FAULTS_READ)
        .flatMap((fault) => faultWithHistory(shown(fault, review), asked));
      return atMost(MOST_FAULTS_OF_A_KIND, found);
    });
    const general = checks.flatMap(({ point, check, isEvident }) => {
      const found = pointWithHistory(checked(point, check(sentences)), asked);
      const { askedAs, state } = found;
      const stands = askedAs
        ? state !== 'not_applicable'
        : state === 'open' && isEvident(sentences);
      return stands ? found : [];
    });
    const current = [...faults, ...atMost(MOST_GENERAL_QUESTIONS, general)];
    const points = [...current, ...withdrawn(current, asked)];
    const open = current.filter(({ state }) => state === 'open').length;
    const result =
      open === 0 ? 'my checks leave nothing open' : `${counted(open, 'point')} to look at`;
    const vote = sentences.length === 0 && open === 0 ? 'ABSTAIN' : voteOn(points);
    return replyOn(
      points,
      vote,
      asked.length + open === 0 ? 'my checks found nothing' : result,
      name,
      review,
    );
  };
}

/** A discussion's proposal is only part of its file, so its line numbers would mislead. */
function shown({ places, ...point }: Fault, { text, proposal }: Review): CheckedPoint {
  const evidence = text === proposal ? places : places.map(({ line, ...place }) => place);
  // The question quotes the document, and an unseen joiner keeps a mention or marker in it inert.
  const question = point.question.replace(/(?<=@)|(?<=\p{L})(?=:)/gu, '\u2060');
  return { point: { ...point, question }, state: 'open', evidence };
}

/** The points that were asked already, and as many new ones as leave `most` open. */
function atMost(most: number, points: CheckedPoint[]): CheckedPoint[] {
  const asked = points.filter(({ askedAs }) => askedAs);
  const room = Math.max(0, most - asked.filter(({ state }) => state === 'open').length);
  return [
    ...asked,
    ...points.filter(({ askedAs, state }) => !askedAs && state === 'open').slice(0, room),
  ];
}

/** Its open questions that no check asks now, because the text has changed or the checks have. */
function withdrawn(current: CheckedPoint[], asked: Asked[]): CheckedPoint[] {
  return asked.flatMap(({ id, state, written }): CheckedPoint[] => {
    if (state !== 'open' || !written || current.some(({ askedAs }) => askedAs === id)) return [];
    const point = { topic: written.topic, question: written.question, blocking: false };
    return [{ point, state: 'withdrawn', evidence: [], askedAs: id }];
  });
}
