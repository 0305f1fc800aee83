import type { PullDocument } from './schemas.js';
import type { PullContent, RoundSettings, RoundState } from './state.js';
import type { Outcome } from './vocabulary.js';

/** What a reading of a pull request needs to know of its round. */
export type PullRequestSeen = Pick<PullContent, 'head' | 'base' | 'state'> &
  Pick<RoundState, 'uid' | 'lastClosedAt'> &
  Pick<RoundSettings, 'hashVersion' | 'conventions'>;

export function seenBy({
  uid,
  lastClosedAt,
  settings,
  content,
}: RoundState): PullRequestSeen | undefined {
  if (!content.pull) return undefined;
  const [{ head, base, state }, { hashVersion, conventions }] = [content.pull, settings];
  return { uid, lastClosedAt, head, base, state, hashVersion, conventions };
}

/** The documents' own paths, and those of their details files. */
export function filesOf(documents: readonly PullDocument[]): string[] {
  return documents.flatMap(({ path, details }) => (details ? [path, details] : [path]));
}

/** A round that someone ends by hand just before the merge leaves the merge to the next one. */
export function recordsMerge(outcome: Outcome | undefined): boolean {
  return outcome === 'approved' || outcome === 'bypassed';
}
