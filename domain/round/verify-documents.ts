import { fingerprint } from '../document/fingerprint.js';
import { type DocumentInfo, readDocument } from '../document/read.js';
import { placesNamed, resolveReference } from '../document/references.js';
import { beforeSuperseding } from '../document/supersede.js';
import type { Texts } from '../document/write.js';
import { outcomeFor, type RecordedDocument } from './record-documents.js';
import type { RoundRecord } from './record-schema.js';
import { compared, type Finding, type Verification, verifyWith } from './verify.js';
import { isDecided } from './vocabulary.js';

/** A record's document, with its texts as they are now, unless it is gone. */
export interface Current extends RecordedDocument {
  texts?: Texts;
  /** The document that it names as its successor, if that one says so too. */
  successor?: string;
}

export interface Signed {
  path: string;
  record: RoundRecord;
  /** None for a pull request that was not merged. */
  documents: Current[];
}

/** What one round says about one document. */
interface Say {
  record: RoundRecord;
  document: Current;
}

/** `read` takes a path from the workspace's root, and reads that document by its own kind. */
export async function withSuccessor(
  document: Current,
  read: (path: string) => Promise<DocumentInfo | undefined>,
): Promise<Current> {
  const own = document.path;
  const named = infoOf(document)?.superseded_by ?? [];
  const places = named.flatMap((each) => placesNamed(each, own));
  for (const path of places.filter((each) => /\.(?:md|markdown)$/i.test(each))) {
    const found = await read(path);
    // An open one may be an approved one that is in a new round.
    if (!found || found.state === 'rejected' || found.state === 'postponed') continue;
    if (found.supersedes.some((each) => resolveReference(each, path, new Set([own])) === own))
      return { ...document, successor: path };
  }
  return document;
}

/** `marked` is the signed text with only the mark of a superseded document added. */
export function compareWithSigned(
  { convention, content_hash, content_hash_version = 1 }: RecordedDocument,
  texts: Texts,
): { hash: string; change: 'none' | 'marked' | 'edited' } {
  const hashOf = ({ text, details }: Texts): string =>
    fingerprint(text, content_hash_version, { convention, details }).hash;
  const hash = hashOf(texts);
  if (hash === content_hash) return { hash, change: 'none' };
  const earlier = beforeSuperseding(texts.text, { convention, details: texts.details });
  return {
    hash,
    change: earlier.some((each) => hashOf(each) === content_hash) ? 'marked' : 'edited',
  };
}

export function verifySigned({ record, documents }: Signed): Verification {
  return verifyWith(
    record,
    documents.map((document) => findingOf({ record, document })),
  );
}

/** Every verdict must follow, but a document need match only the approval that it stands on. */
export function verifyTogether(all: Signed[]): (Verification & { record: string })[] {
  const says = all
    .flatMap(({ record, documents }) => documents.map((document) => ({ record, document })))
    .sort((a, b) => a.record.closed_at.localeCompare(b.record.closed_at));
  const lastBy = (counts: (record: RoundRecord) => boolean): Map<string, Say> =>
    new Map(says.filter(({ record }) => counts(record)).map((say) => [say.document.path, say]));
  const approvals = lastBy(({ outcome }) => outcome === 'approved');
  const decisions = lastBy(({ outcome }) => isDecided(outcome) || outcome === 'bypassed');
  return all.map(({ path, record, documents }) => {
    const findings = documents.map((document) =>
      amongOthers({ record, document }, approvals.get(document.path), decisions.get(document.path)),
    );
    return { record: path, ...verifyWith(record, findings) };
  });
}

function findingOf(say: Say): Finding {
  const { record, document } = say;
  const { path, texts, successor } = document;
  if (record.outcome === 'bypassed') {
    const remark = `It was ${document.change} without approval.`;
    return { path, matches: null, remark, problems: [] };
  }
  if (!texts) return compared(document, undefined);
  const { hash, change } = compareWithSigned(document, texts);
  if (change !== 'marked') {
    const refusal = refusalIn(say);
    const remark = refusal && `Its Status says that it is approved, and this round ${refusal}.`;
    return { ...compared(document, hash), remark };
  }
  if (successor === undefined) {
    const remark = 'It is marked as superseded, but by no document that stands and says so itself.';
    return { ...compared(document, hash), remark };
  }
  const remark = `It has been marked as superseded by ${successor} since.`;
  return { ...compared(document, document.content_hash), remark };
}

/** The other two are the last approval of the same path, and the last decision or merge. */
function amongOthers(say: Say, approval: Say | undefined, last: Say | undefined): Finding {
  const found = findingOf(say);
  const { record, document } = say;
  const refusal = last?.record === record && refusalIn(say);
  if (refusal) {
    const problem = `${document.path} says that it is approved, but its last round ${refusal}.`;
    return { ...found, problems: [problem, ...found.problems] };
  }
  if (record.outcome === 'bypassed') {
    if (!approval || approval.record.closed_at <= record.closed_at) return found;
    return { ...found, remark: `${found.remark} ${laterApproval(approval, 'it')}` };
  }
  if (found.matches) {
    if (approval || !saysApproved(document)) return found;
    return { ...found, remark: 'Its Status says that it is approved, but no round approved it.' };
  }
  const excuse = whyNotHeld(say, approval);
  if (excuse) return { ...found, remark: excuse, problems: [] };
  if (last?.record.outcome !== 'bypassed') return found;
  const remark = `Pull request #${last.record.document.key} ${last.document.change} it without approval.`;
  return { ...found, remark };
}

/** What the round did, if the document's Status says that it is approved in spite of that. */
function refusalIn({ record, document }: Say): string | undefined {
  const outcome = outcomeFor(record, document);
  const isRefused = outcome === 'rejected' || outcome === 'postponed' || outcome === 'bypassed';
  if (!isRefused || !saysApproved(document)) return undefined;
  return outcome === 'bypassed' ? 'ended in a merge without approval' : `${outcome} it`;
}

function whyNotHeld({ record, document }: Say, approval: Say | undefined): string | undefined {
  if (record.outcome !== 'approved') return 'That round approved nothing.';
  if (approval && approval.record !== record) return laterApproval(approval, 'it again');
  const isReopened = document.change !== 'deleted' && infoOf(document)?.state === 'open';
  return isReopened ? 'Its Status no longer says that it is approved.' : undefined;
}

function laterApproval({ document }: Say, what: string): string {
  return `A later round approved ${document.change === 'deleted' ? 'its deletion or renaming' : what}.`;
}

function saysApproved(document: Current): boolean {
  const info = infoOf(document);
  return info?.state === 'approved' && info.stated.includes('status');
}

function infoOf({ path, convention, texts }: Current): DocumentInfo | undefined {
  return texts && readDocument(texts.text, { convention, details: texts.details, path });
}
