import type { PullDocument } from './schemas.js';
import type { PullContent, RoundSettings, RoundState } from './state.js';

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
