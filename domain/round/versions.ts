import type { Convention } from '../document/convention.js';
import type { RoundRecord, Version } from './record-schema.js';
import type { Round } from './schemas.js';
import { type CurrentContent, type RoundState, votersIn } from './state.js';
import { isApproval } from './vocabulary.js';

/** Beside the first, and those that an approval is for. */
const MAX_VERSIONS = 100;

/** What it takes to read the texts of a round's versions. */
export interface KeptTexts {
  uid: string;
  convention?: Convention;
  versions?: Version[];
  /** The file in the store is not the round's, as when another branch is checked out. */
  isAway?: boolean;
}

/** Oldest first. A pull request has its commits instead. */
export function versionsOf(round: RoundState): Version[] | undefined {
  const { versions, content, earlierContents } = round;
  if (content.pull) return undefined;
  // Plenum's own writes give the last one a new revision, and leave its content.
  if (versions)
    return versions.map((one) =>
      one === versions.at(-1) ? { ...one, revision: content.revision } : one,
    );
  // A round from 0.3.0 knows only the contents since its sign-off.
  return [...earlierContents, content].map((one, index) => versionOf(one, index + 1));
}

/** The round's versions once it has this new content. */
export function withVersion(
  round: RoundState,
  content: CurrentContent,
  by?: string,
): Version[] | undefined {
  const known = versionsOf(round);
  if (!known) return undefined;
  const all = [...known, { ...versionOf(content, (known.at(-1)?.number ?? 0) + 1), by }];
  const lastWith = (hash?: string): Version | undefined =>
    all.findLast(({ content_hash }) => content_hash === hash);
  const signed = votersIn(round)
    .flatMap(({ ballots }) => ballots.filter(({ decision }) => isApproval(decision)))
    .map(({ hash }) => lastWith(hash));
  const spare = all.slice(1).filter((one) => !signed.includes(one));
  const dropped = spare.slice(0, -MAX_VERSIONS);
  return all.filter((one) => !dropped.includes(one));
}

export function wasEditedThroughPlenum(versions: readonly Version[] = []): boolean {
  return versions.some(({ by }) => by);
}

/** It was edited through Plenum, and no longer reads as it did at first. */
export function isRewritten(versions: readonly Version[] = []): boolean {
  return (
    wasEditedThroughPlenum(versions) && versions.at(-1)?.content_hash !== versions[0]?.content_hash
  );
}

export function keptTextsOf(round: RoundState): KeptTexts {
  const { uid, settings, documentMissing: isAway } = round;
  return { uid, convention: settings.convention, versions: versionsOf(round), isAway };
}

export function shownVersions(versions: RoundRecord['versions']): Round['versions'] {
  return versions?.map(({ revision, ...version }) => version);
}

function versionOf(
  content: Pick<CurrentContent, 'hash' | 'revision' | 'since'> & Partial<CurrentContent>,
  number: number,
): Version {
  const { hash, revision, since, version, versionAssumed } = content;
  const stated = versionAssumed ? undefined : version;
  return { number, content_hash: hash, since, version: stated, revision };
}
