import { fingerprint } from '../document/fingerprint.js';
import { type DocumentInfo, readDocument } from '../document/read.js';
import { placesNamed, resolveReference } from '../document/references.js';
import { beforeSuperseding } from '../document/supersede.js';
import type { Texts } from '../document/write.js';
import type { RoundRecord } from './record-schema.js';
import { type Verification, verifyRecord } from './verify.js';

/** A record, with its document as it is now, unless that is gone. */
export interface Signed {
  path: string;
  record: RoundRecord;
  texts?: Texts;
  /** The document that it names as its successor, if that one says so too. */
  successor?: string;
}

type ReadTexts = (path: string) => Promise<Texts | undefined>;

/** `read` takes a path from the workspace's root. */
export async function withSuccessor(signed: Signed, read: ReadTexts): Promise<Signed> {
  const { record, texts } = signed;
  if (!texts) return signed;
  const own = record.document.path;
  const infoOf = ({ text, details }: Texts, path: string): DocumentInfo =>
    readDocument(text, { convention: record.convention, details, path });
  const places = infoOf(texts, own).superseded_by.flatMap((each) => placesNamed(each, own));
  for (const path of places.filter((each) => /\.(?:md|markdown)$/i.test(each))) {
    const found = await read(path);
    const named = found ? infoOf(found, path).supersedes : [];
    if (named.some((each) => resolveReference(each, path, new Set([own])) === own))
      return { ...signed, successor: path };
  }
  return signed;
}

export function verifySigned({ record, texts, successor }: Signed): Verification {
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
  if (successor === undefined) {
    const remark = 'It is marked as superseded, but by no document that says so itself.';
    return { ...verifyRecord(record, hash), remark };
  }
  const remark = `It has been marked as superseded by ${successor} since.`;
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
    if (found.document_matches && !lastApprovals.has(found.document) && saysApproved(signed))
      return { ...found, remark: 'Its Status says that it is approved, but no round approved it.' };
    const remark = found.document_matches ? undefined : whyNotHeld(signed, lastApprovals);
    if (remark === undefined) return found;
    return { ...found, ok: found.verdict_follows, remark, problems: found.problems.slice(0, -1) };
  });
}

function saysApproved({ record: { convention }, texts }: Signed): boolean {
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
