import { counted } from '../words.js';
import { checklistComment, findingOf, type CheckedPoint } from './checklist-comment.js';
import { coverageCheck, evidenceCheck, readSentences, type Coverage } from './coverage.js';
import type { Fault, Surroundings } from './faults/fault.js';
import type { Page } from './faults/page.js';
import { isBy, latestVote, ownComments } from './own-comments.js';
import type { ChecklistPoint, Persona } from './personas/persona.js';
import type { Reply, ReplyVote, Review, ReviewComment, ReviewItem } from './review.js';

const ASKED = /^Q: \*\*(.+?)\.\*\* (.+)/gm;
const MOST_GENERAL_QUESTIONS = 3;
/** So that one kind of fault does not crowd out the others. The rest come up as these are mended. */
const MOST_FAULTS_OF_A_KIND = 4;

/** Each is looked for among the earlier questions, which takes time. */
const MOST_FAULTS_READ = 100;

/** A user's own checklist. It has no memory: what it asked before, it reads from the discussion. */
export function checklistReviewer(
  name: string,
  checklist: readonly ChecklistPoint[],
): (review: Review) => Reply {
  const checks = checklist.map((point) => ({ point, check: coverageCheck(point) }));
  return (review) => {
    const sentences = readSentences(review);
    const points = checks.map(({ point, check }) =>
      withHistory(checked(point, check(sentences)), name, review),
    );
    const relevant = points.filter(({ state }) => state !== 'not_applicable');
    const covered = relevant.filter(({ state }) => state === 'covered');
    if (relevant.length === 0)
      return replyOn(points, 'ABSTAIN', 'nothing on my checklist applies here', name, review);
    const result = `${covered.length} of ${relevant.length} relevant checklist points covered`;
    return replyOn(points, voteOn(points), result, name, review);
  };
}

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
    const faults = persona.checks.flatMap((check) => {
      const found = check(page, surroundings)
        .slice(0, MOST_FAULTS_READ)
        .map((fault) => withHistory(shown(fault, review), name, review));
      return atMost(MOST_FAULTS_OF_A_KIND, found);
    });
    const general = checks
      .map(({ point, check, isEvident }) => ({
        isEvident,
        ...withHistory(checked(point, check(sentences)), name, review),
      }))
      .filter(
        ({ askedAs, state, isEvident }) => askedAs ?? (state === 'open' && isEvident(sentences)),
      );
    const current = [...faults, ...atMost(MOST_GENERAL_QUESTIONS, general)];
    const points = [...current, ...mended(current, name, review)];
    const open = current.filter(({ state }) => state === 'open').length;
    const result = open === 0 ? 'my checks found nothing' : `${counted(open, 'point')} to look at`;
    return replyOn(
      points,
      sentences.length === 0 && open === 0 ? 'ABSTAIN' : voteOn(points),
      result,
      name,
      review,
    );
  };
}

function checked(point: ChecklistPoint, coverage: Coverage): CheckedPoint {
  const evidence = coverage.state === 'not_applicable' ? undefined : coverage.evidence;
  return { point, state: coverage.state, evidence: evidence ? [evidence] : [] };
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

function ownQuestions(name: string, { items }: Review): ReviewItem[] {
  return items.filter((item) => item.kind === 'question' && isBy(name, item));
}

/** Its open questions about faults that are no longer there. A model's under that name stay. */
function mended(current: CheckedPoint[], name: string, review: Review): CheckedPoint[] {
  const lines = ownComments(name, review).flatMap(({ body }) => [...body.matchAll(ASKED)]);
  return ownQuestions(name, review).flatMap(({ id, text, closed }): CheckedPoint[] => {
    const [, topic, question = ''] =
      lines.find(([line]) => letters(line) === letters(`Q${text}`)) ?? [];
    if (closed || !topic || current.some(({ askedAs }) => askedAs === id)) return [];
    return [
      {
        point: { topic, question, blocking: false },
        state: 'not_applicable',
        evidence: [],
        askedAs: id,
      },
    ];
  });
}

function replyOn(
  points: CheckedPoint[],
  vote: ReplyVote,
  result: string,
  name: string,
  review: Review,
): Reply {
  const earlier = ownComments(name, review);
  if (!hasNews(points, vote, earlier, review)) return { status: 'no_response' };
  return {
    status: 'replied',
    comment: checklistComment(result, points, earlier.length === 0),
    vote,
    findings: points.filter(({ state, askedAs }) => state === 'open' && !askedAs).map(findingOf),
  };
}

function withHistory(found: CheckedPoint, name: string, review: Review): CheckedPoint {
  const { point } = found;
  const asked = ownQuestions(name, review).findLast(({ text }) =>
    letters(text).startsWith(openingOf(point)),
  );
  if (!asked) return found;
  if (!asked.closed) return { ...found, askedAs: asked.id };
  // A question that the checklist closed itself comes back if the text that covered it goes.
  const closedItself = ownComments(name, review).some(({ body }) =>
    body.includes(`ANSWER: ${asked.id} `),
  );
  return closedItself ? found : { point, state: 'covered', evidence: [] };
}

/** The start of the point's question as it stands in the discussion, whatever its markup. */
function openingOf({ topic, question }: CheckedPoint['point']): string {
  return letters(topic + question);
}

function letters(text: string): string {
  return text.replace(/&(lt|amp);|[^\p{L}\p{N}]/gu, '');
}

function voteOn(points: CheckedPoint[]): ReplyVote {
  return points.some(({ state, point }) => state === 'open' && point.blocking)
    ? 'CHANGES'
    : 'READY';
}

function hasNews(
  points: CheckedPoint[],
  vote: ReplyVote,
  earlier: ReviewComment[],
  { callout, phase }: Review,
): boolean {
  const changed = points.some(({ state, askedAs }) => (state === 'open') !== Boolean(askedAs));
  // A phase change clears the votes, so a voting phase needs the vote again.
  const standing = phase?.voting ? earlier.filter(({ inCurrentPhase }) => inCurrentPhase) : earlier;
  return changed || callout !== undefined || latestVote(standing) !== vote;
}
