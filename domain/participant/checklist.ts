import { askedBy, pointWithHistory } from './asked.js';
import { checked, replyOn, voteOn } from './checklist-reply.js';
import { coverageCheck, readSentences } from './coverage.js';
import type { ChecklistPoint } from './personas/persona.js';
import type { Reply, Review } from './review.js';

/** A user's own checklist. It has no memory: what it asked before, it reads from the discussion. */
export function checklistReviewer(
  name: string,
  checklist: readonly ChecklistPoint[],
): (review: Review) => Reply {
  const checks = checklist.map((point) => ({ point, check: coverageCheck(point) }));
  return (review) => {
    const sentences = readSentences(review);
    const asked = askedBy(name, review);
    const points = checks.map(({ point, check }) =>
      pointWithHistory(checked(point, check(sentences)), asked),
    );
    const relevant = points.filter(({ state }) => state !== 'not_applicable');
    const covered = relevant.filter(({ state }) => state === 'covered');
    if (relevant.length === 0)
      return replyOn(points, 'ABSTAIN', 'nothing on my checklist applies here', name, review);
    const result = `${covered.length} of ${relevant.length} relevant checklist points covered`;
    return replyOn(points, voteOn(points), result, name, review);
  };
}
