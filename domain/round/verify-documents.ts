import { fingerprint } from '../document/fingerprint.js';
import { readDocument } from '../document/read.js';
import { beforeSuperseding } from '../document/supersede.js';
import type { Texts } from '../document/write.js';
import type { RoundRecord } from './record-schema.js';
import { type Verification, verifyRecord } from './verify.js';

/** A record, with its document as it is now, unless that is gone. */
export interface Signed {
  path: string;
  record: RoundRecord;
  texts?: Texts;
}

export function verifySigned({ record, texts }: Signed): Verification {
  if (!texts) return verifyRecord(record, undefined);
  const { convention, document } = record;
  const hashOf = ({ text, details }: Texts): string =>
    fingerprint(text, document.content_hash_version ?? 1, { convention, details }).hash;
  const hash = hashOf(texts);
  const wasMarked =
    hash !== document.content_hash &&
    beforeSuperseding(texts.text, { convention, details: texts.details }).some(
      (before) => hashOf(before) === document.content_hash,
    );
  if (!wasMarked) return verifyRecord(record, hash);
  const remark = 'It has been marked as superseded since.';
  return { ...verifyRecord(record, document.content_hash), remark };
}

/** Every verdict must follow, but a document need match only the approval that it stands on. */
export function verifyTogether(all: Signed[]): (Verification & { record: string })[] {
  const lastApprovals = new Map(
    all
      .map(({ record }) => record)
      .filter(({ outcome }) => outcome === 'approved')
      .sort((a, b) => a.closed_at.localeCompare(b.closed_at))
      .map((record) => [record.document.path, record]),
  );
  return all.map((signed) => {
    const found = { record: signed.path, ...verifySigned(signed) };
    const remark = found.document_matches ? undefined : whyNotHeld(signed, lastApprovals);
    if (remark === undefined) return found;
    return { ...found, ok: found.verdict_follows, remark, problems: found.problems.slice(0, -1) };
  });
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
