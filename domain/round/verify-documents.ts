import { fingerprint } from '../document/fingerprint.js';
import { type DocumentInfo, readDocument } from '../document/read.js';
import { placesNamed, resolveReference } from '../document/references.js';
import { beforeSuperseding } from '../document/supersede.js';
import type { Texts } from '../document/write.js';
import type { RoundRecord } from './record-schema.js';
import { type Verification, verifyRecord } from './verify.js';
import { isDecided, type Outcome } from './vocabulary.js';

/** A record, with its document as it is now, unless that is gone. */
export interface Signed {
  path: string;
  record: RoundRecord;
  texts?: Texts;
  /** The document that it names as its successor, if that one says so too. */
  successor?: string;
}

/** `read` takes a path from the workspace's root, and reads that document by its own kind. */
export async function withSuccessor(
  signed: Signed,
  read: (path: string) => Promise<DocumentInfo | undefined>,
): Promise<Signed> {
  const { record, texts } = signed;
  if (!texts) return signed;
  const own = record.document.path;
  const setting = { convention: record.convention, details: texts.details, path: own };
  const named = readDocument(texts.text, setting).superseded_by;
  const places = named.flatMap((each) => placesNamed(each, own));
  for (const path of places.filter((each) => /\.(?:md|markdown)$/i.test(each))) {
    const found = await read(path);
    // An open one may be an approved one that is in a new round.
    if (!found || found.state === 'rejected' || found.state === 'postponed') continue;
    if (found.supersedes.some((each) => resolveReference(each, path, new Set([own])) === own))
      return { ...signed, successor: path };
  }
  return signed;
}

/** `marked` is the signed text with only the mark of a superseded document added. */
export function compareWithSigned(
  { convention, document }: RoundRecord,
  texts: Texts,
): { hash: string; change: 'none' | 'marked' | 'edited' } {
  const hashOf = ({ text, details }: Texts): string =>
    fingerprint(text, document.content_hash_version ?? 1, { convention, details }).hash;
  const hash = hashOf(texts);
  if (hash === document.content_hash) return { hash, change: 'none' };
  const earlier = beforeSuperseding(texts.text, { convention, details: texts.details });
  return {
    hash,
    change: earlier.map(hashOf).includes(document.content_hash) ? 'marked' : 'edited',
  };
}

export function verifySigned({ record, texts, successor }: Signed): Verification {
  if (!texts) return verifyRecord(record, undefined);
  const { hash, change } = compareWithSigned(record, texts);
  if (change !== 'marked') {
    const isAtOdds = isTurnedDown(record) && saysApproved({ record, texts });
    const remark = `Its Status says that it is approved, and this round ${record.outcome} it.`;
    return { ...verifyRecord(record, hash), ...(isAtOdds && { remark }) };
  }
  if (successor === undefined) {
    const remark = 'It is marked as superseded, but by no document that stands and says so itself.';
    return { ...verifyRecord(record, hash), remark };
  }
  const remark = `It has been marked as superseded by ${successor} since.`;
  return { ...verifyRecord(record, record.document.content_hash), remark };
}

/** Every verdict must follow, but a document need match only the approval that it stands on. */
export function verifyTogether(all: Signed[]): (Verification & { record: string })[] {
  const lastBy = (counts: (outcome: Outcome) => boolean): Map<string, RoundRecord> =>
    new Map(
      all
        .map(({ record }) => record)
        .filter(({ outcome }) => counts(outcome))
        .sort((a, b) => a.closed_at.localeCompare(b.closed_at))
        .map((record) => [record.document.path, record]),
    );
  const [lastApprovals, lastDecided] = [lastBy((is) => is === 'approved'), lastBy(isDecided)];
  return all.map((signed) => {
    const found = { record: signed.path, ...verifySigned(signed) };
    const { record } = signed;
    if (
      lastDecided.get(found.document) === record &&
      isTurnedDown(record) &&
      saysApproved(signed)
    ) {
      const problem = `${found.document} says that it is approved, but its last round ${record.outcome} it.`;
      return { ...found, ok: false, problems: [problem, ...found.problems] };
    }
    if (found.document_matches && !lastApprovals.has(found.document) && saysApproved(signed))
      return { ...found, remark: 'Its Status says that it is approved, but no round approved it.' };
    const remark = found.document_matches ? undefined : whyNotHeld(signed, lastApprovals);
    if (remark === undefined) return found;
    return { ...found, ok: found.verdict_follows, remark, problems: found.problems.slice(0, -1) };
  });
}

function isTurnedDown({ outcome }: RoundRecord): boolean {
  return outcome === 'rejected' || outcome === 'postponed';
}

function saysApproved({ record: { convention }, texts }: Omit<Signed, 'path'>): boolean {
  const info = texts && readDocument(texts.text, { convention, details: texts.details });
  return info?.state === 'approved' && info.stated.includes('status');
}

function whyNotHeld(
  { record, texts }: Signed,
  lastApprovals: Map<string, RoundRecord>,
): string | undefined {
  if (record.outcome !== 'approved') return 'That round approved nothing.';
  if (lastApprovals.get(record.document.path) !== record) return 'A later round approved it again.';
  const setting = { convention: record.convention, details: texts?.details };
  const isReopened = texts && readDocument(texts.text, setting).state === 'open';
  return isReopened ? 'Its Status no longer says that it is approved.' : undefined;
}
