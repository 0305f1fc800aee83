import type { Convention } from '../document/convention.js';
import { recordsMerge } from './pull-state.js';
import type { RoundRecord } from './record-schema.js';
import type { PullDocument, RoundRow } from './schemas.js';

/** One document of a record, under its own kind and with its own hash. */
export interface RecordedDocument extends Omit<PullDocument, 'change'> {
  /** What a pull request does to it. */
  change?: PullDocument['change'];
  content_hash_version?: number;
  convention?: Convention;
}

/** A round's one document, or each of a pull request's. */
export function documentsOf(record: RoundRecord): RecordedDocument[] {
  const { document, convention, conventions, pull_request } = record;
  if (!pull_request) return [{ ...document, convention }];
  return pull_request.documents.map((each) => ({
    ...each,
    content_hash_version: document.content_hash_version,
    convention: conventions?.[each.type],
  }));
}

export function pathsOf({ document, pull_request }: RoundRow): string[] {
  return pull_request?.paths ?? [document.path];
}

/** Such a round was about text that never reached the branch, and says nothing of what is there. */
export function isUnmerged({ pull_request, outcome }: RoundRecord): boolean {
  return pull_request !== undefined && !recordsMerge(outcome);
}

/** What a round made of a document. To approve a pull request is to approve the Status it sets. */
export function outcomeFor(
  { outcome }: RoundRecord,
  { state }: RecordedDocument,
): RoundRecord['outcome'] {
  return outcome === 'approved' && (state === 'rejected' || state === 'postponed')
    ? state
    : outcome;
}
