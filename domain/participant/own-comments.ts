import { agentKey } from '../people.js';
import type { Review, ReviewComment } from './review.js';

export function isBy(name: string, entry: { author: string; agent: boolean }): boolean {
  return entry.agent && agentKey(entry.author) === name;
}

export function ownComments(name: string, review: Review): ReviewComment[] {
  return review.comments.filter((comment) => isBy(name, comment));
}

export function latestVote(comments: ReviewComment[]): string | undefined {
  return comments.findLast(({ vote }) => vote)?.vote ?? undefined;
}
