import { checklistComment, findingOf, type CheckedPoint } from './checklist-comment.js';
import type { Coverage } from './coverage.js';
import { latestVote, ownComments } from './own-comments.js';
import type { ChecklistPoint } from './personas/persona.js';
import type { Reply, ReplyVote, Review, ReviewComment } from './review.js';

export function checked(point: ChecklistPoint, coverage: Coverage): CheckedPoint {
  const evidence = coverage.state === 'not_applicable' ? undefined : coverage.evidence;
  return { point, state: coverage.state, evidence: evidence ? [evidence] : [] };
}

export function voteOn(points: CheckedPoint[]): ReplyVote {
  return points.some(({ state, point }) => state === 'open' && point.blocking)
    ? 'CHANGES'
    : 'READY';
}

/** A rule-based reviewer speaks only when it has news. */
export function replyOn(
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
