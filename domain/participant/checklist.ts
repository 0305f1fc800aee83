import { coverageCheck, readSentences, type Coverage } from './coverage.js';
import { checklistComment, findingOf, type CheckedPoint } from './checklist-comment.js';
import { isBy, latestVote, ownComments } from './own-comments.js';
import type { ChecklistPoint } from './personas/persona.js';
import type { Reply, ReplyVote, Review, ReviewComment, ReviewItem } from './review.js';

/** A reviewer without memory: what it asked before, it reads from the discussion. */
export function checklistReviewer(
  name: string,
  checklist: readonly ChecklistPoint[],
): (review: Review) => Reply {
  const checks = checklist.map((point) => ({ point, check: coverageCheck(point) }));
  return (review) => {
    const sentences = readSentences(review);
    const earlier = ownComments(name, review);
    const questions = review.items.filter((item) => item.kind === 'question' && isBy(name, item));
    const points = checks.map(({ point, check }) =>
      withHistory(point, check(sentences), questions, earlier),
    );
    const vote = voteOn(points);
    if (!hasNews(points, vote, earlier, review)) return { status: 'no_response' };
    return {
      status: 'replied',
      comment: checklistComment(points, earlier.length === 0),
      vote,
      findings: points.filter(({ state, askedAs }) => state === 'open' && !askedAs).map(findingOf),
    };
  };
}

function withHistory(
  point: ChecklistPoint,
  coverage: Coverage,
  questions: ReviewItem[],
  earlier: ReviewComment[],
): CheckedPoint {
  const evidence = coverage.state === 'not_applicable' ? undefined : coverage.evidence;
  const checked = { point, state: coverage.state, evidence };
  const asked = questions.findLast(({ text }) => letters(text).startsWith(openingOf(point)));
  if (!asked) return checked;
  if (!asked.closed) return { ...checked, askedAs: asked.id };
  // A question that the checklist closed itself comes back if the text that covered it goes.
  const closedItself = earlier.some(({ body }) => body.includes(`ANSWER: ${asked.id} `));
  return closedItself ? checked : { point, state: 'covered', evidence: undefined };
}

/** The start of the point's question as it stands in the discussion, whatever its markup. */
function openingOf({ topic, question }: ChecklistPoint): string {
  return letters(topic + question);
}

function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}

function voteOn(points: CheckedPoint[]): ReplyVote {
  if (points.every(({ state }) => state === 'not_applicable')) return 'ABSTAIN';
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
