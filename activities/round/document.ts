import { readExisting, type Store } from '../../adapters/store/store.js';
import { localDate } from '../../domain/calendar/calendar.js';
import { changedSections, type SectionHash } from '../../domain/document/changes.js';
import { fingerprint } from '../../domain/document/fingerprint.js';
import { readDocument } from '../../domain/document/read.js';
import { reviseSection } from '../../domain/document/revise.js';
import { findSection } from '../../domain/document/sections.js';
import { writeFields } from '../../domain/document/write.js';
import { conflict, hasCode, PlenumError, TransientError } from '../../domain/errors.js';
import type { AnswerTo, FieldsWritten, Question } from '../../domain/round/events.js';
import { documentId } from '../../domain/round/ids.js';
import type { DocumentFields } from '../../domain/round/rules/content.js';
import { listed, fitBytes } from '../../domain/words.js';
import type { Content, CurrentContent, RoundPlan } from '../../domain/round/state.js';
import { decodeText, encodeText, readText } from '../../domain/text.js';
import type { RoundContext } from './context.js';

const MAX_CHANGED_SECTIONS = 20;
const MAX_HEADING_BYTES = 120;
const MAX_TITLE_BYTES = 500;
/** Faults of the document itself. Any other says nothing about its content. */
const UNREADABLE = [
  'unsupported_encoding',
  'limit_exceeded',
  'read_refused',
  'invalid_path',
  'path_outside_workspace',
];

/** What every activity of a round needs to know of it. */
export type RoundHead = Pick<RoundPlan, 'uid' | 'document' | 'settings'>;

export function contentOf(
  { text, revision }: { text: string; revision: string },
  { document, settings }: Omit<RoundHead, 'uid'>,
  checkedAt: string,
): CurrentContent {
  const { title, version, summary } = readDocument(text);
  return {
    hash: fingerprint(text, settings.hashVersion).hash,
    revision,
    title: fitBytes(title || document.key, MAX_TITLE_BYTES),
    version,
    summary,
    since: checkedAt,
    checkedAt,
  };
}

export async function applyProposal(
  { store }: RoundContext,
  { document, settings }: RoundHead,
  { proposal, author, at }: Extract<Question, { kind: 'revision' }>,
): Promise<AnswerTo['revision']> {
  const { number, section: heading, old_text, new_text: body, items } = proposal;
  const file = await readExisting(store, document.path);
  const { text, format } = decodeText(file.bytes, file.path);
  const note = `${heading}: answers ${listed(items)}`;
  const date = localDate(at, settings.timeZone);
  const { text: revised, ...answer } = reviseSection(text, { heading, body, date, author, note });
  if (revised === text) return answer;
  if (findSection(text, heading)?.body !== old_text) {
    throw conflict(
      'proposal_stale',
      `"${heading}" has changed since proposal ${number} was made, and accepting would undo that. Edit the document by hand.`,
    );
  }
  const message = `Accept proposal ${number} on ${documentId(document)}`;
  await replace(store, { ...file, bytes: encodeText(revised, format) }, message);
  return answer;
}

export function releaseSnapshotsOfRound({ store }: RoundContext, round: RoundHead): Promise<void> {
  return store.snapshots(round.uid).release();
}

export async function readContent(
  { store }: RoundContext,
  { uid, document, settings }: RoundHead,
  earlier: Content[],
): Promise<AnswerTo['document']> {
  const { path } = document;
  const checkedAt = new Date().toISOString();
  const snapshots = store.snapshots(uid);
  let file: { text: string; revision: string };
  try {
    const kept = await snapshots.keep(path);
    if (!kept) return { problem: `${path} is gone. Restore it, or cancel the round.` };
    file = { text: readText(kept.bytes, path), revision: kept.revision };
  } catch (error) {
    if (!(error instanceof PlenumError) || !hasCode(error, ...UNREADABLE)) throw error;
    return { problem: error.message };
  }
  const content = contentOf(file, { document, settings }, checkedAt);
  if (content.hash === earlier.at(-1)?.hash) return { content, changed: {} };

  const modified = Math.min((await store.modifiedAt?.(path)) ?? Infinity, Date.now());
  const { sections } = fingerprint(file.text);
  const changed: Record<string, string[]> = {};
  for (const { hash, revision } of earlier) {
    try {
      const before = await snapshots.read({ path, revision });
      changed[hash] = headingsChanged(readText(before.bytes, path), sections);
    } catch (error) {
      if (!hasCode(error, 'revision_gone')) throw error;
    }
  }
  return { content: { ...content, since: new Date(modified).toISOString() }, changed };
}

function headingsChanged(before: string, after: SectionHash[]): string[] {
  const headings = changedSections(fingerprint(before).sections, after);
  const shown = headings.slice(0, MAX_CHANGED_SECTIONS);
  const rest = headings.length - shown.length;
  return [
    ...shown.map((heading) => fitBytes(heading, MAX_HEADING_BYTES)),
    ...(rest > 0 ? [`and ${rest} more`] : []),
  ];
}

/** With `onlyIfHash`, a document whose content has changed is left alone. */
export async function writeDocumentFields(
  { store }: RoundContext,
  { uid, document, settings }: RoundHead,
  fields: DocumentFields,
  onlyIfHash?: string,
): Promise<FieldsWritten> {
  try {
    const file = await readExisting(store, document.path);
    const { text, format } = decodeText(file.bytes, file.path);
    if (onlyIfHash !== undefined && fingerprint(text, settings.hashVersion).hash !== onlyIfHash) {
      throw conflict('content_changed', 'It changed just after the verdict.');
    }
    const written = writeFields(text, fields);
    const warning = written.missing.includes('status')
      ? `${file.path} has no Status field, so the round's stage is not shown in it.`
      : undefined;
    if (written.text === text) return { warning };
    const message = `Set ${documentId(document)} to ${fields.status}`;
    const bytes = encodeText(written.text, format);
    const after = await replace(store, { ...file, bytes }, message);
    const kept = await store.snapshots(uid).keep(file.path);
    if (kept?.revision !== after) return { warning };
    return { warning, revisions: { before: file.revision, after } };
  } catch (error) {
    if (!(error instanceof PlenumError)) throw error;
    return { warning: `The document's Status was not set to ${fields.status}. ${error.message}` };
  }
}

/** Gives the new revision. If someone else was quicker, the activity runs again on their text. */
async function replace(
  store: Store,
  change: { path: string; revision: string; bytes: Uint8Array },
  message: string,
): Promise<string> {
  try {
    const [written] = await store.write([change], message);
    return written?.revision ?? change.revision;
  } catch (error) {
    if (!hasCode(error, 'revision_conflict')) throw error;
    throw new TransientError(`${change.path} changed while it was being written.`);
  }
}
