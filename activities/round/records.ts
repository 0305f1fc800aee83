import type { StoredRecord } from '../../adapters/store/round-records.js';
import type { Store } from '../../adapters/store/store.js';
import { hasCode } from '../../domain/errors.js';
import {
  type DocumentName,
  permanentId,
  recordPath,
  RECORDS_BRANCH,
  recordsFolder,
} from '../../domain/round/ids.js';
import type { RoundRecord } from '../../domain/round/record-schema.js';
import { renderRecord } from '../../domain/round/record.js';
import type { RoundState } from '../../domain/round/state.js';
import { encodeText } from '../../domain/text.js';
import type { RoundContext } from './context.js';
import type { RoundHead } from './document.js';

/** How far back to look for the round that an issue belonged to. */
const RECENT_RECORDS = 5;

export async function recordOfIssue(
  context: RoundContext,
  document: DocumentName,
  issue: number,
): Promise<StoredRecord | undefined> {
  for (const number of (await context.records.numbers(document)).slice(0, RECENT_RECORDS)) {
    const stored = await readIfValid(context, document, number);
    if (stored?.record.issue?.number === issue) return stored;
  }
  return undefined;
}

/**
 * The records whose blocks go on: the last on this path, and any later one of a file that is gone
 * and had this key, content or title. Only the log knows of rounds under other keys, and only
 * where a policy binds is that worth waiting for a build.
 */
export async function lastRecords(
  context: RoundContext,
  { document, content }: Pick<RoundState, 'document' | 'content'>,
  [number]: number[],
  isBound: boolean,
): Promise<{ records: RoundRecord[]; warnings: string[] }> {
  const own = number === undefined ? undefined : await readIfValid(context, document, number);
  const like = { path: document.path, title: content.title, content_hash: content.hash };
  const rounds = [
    ...(await context.decisions.roundsLike(like, isBound)),
    ...(own ? [own.record] : []),
  ];
  const closedAt = (round?: { closed_at?: string }): string => round?.closed_at ?? '';
  rounds.sort((a, b) => closedAt(a).localeCompare(closedAt(b)));
  const lastOn = new Map(rounds.map((round) => [round.document.path, round]));
  const records: RoundRecord[] = [];
  for (const [path, last] of lastOn) {
    if (closedAt(last) < closedAt(lastOn.get(document.path))) continue;
    if (path !== document.path && (await context.store.read(path))) continue;
    const stored = await readIfValid(context, last.document, last.number);
    if (stored) records.push(stored.record);
  }
  if (number === undefined || own) return { records, warnings: [] };
  const path = recordPath(context.docsDir, document, number);
  return { records, warnings: [`${path} cannot be read, so any block in it is not carried over.`] };
}

/** Whether the document has been taken up again since this round. */
export async function hasLaterRound(
  { records, rounds }: RoundContext,
  document: DocumentName,
  number: number,
): Promise<boolean> {
  const [last = 0] = await records.numbers(document);
  return last > number || (await rounds.holderOf(document)) !== undefined;
}

/** Stores a remark that its round has no room for, beside the records. */
export async function keepText(
  context: RoundContext,
  { document }: RoundHead,
  { file, text }: { file: string; text: string },
): Promise<void> {
  const path = `${recordsFolder(context.docsDir)}/${file}`;
  await amongRecords(context, async (store) => {
    if (await store.read(path)) return;
    const change = { path, revision: null, bytes: encodeText(`${text}\n`) };
    await store.write([change], `Keep a long remark on ${document.path}`);
  });
}

/** It never writes over a file: if the round's number is taken, the round gets the next one. */
export async function writeRoundRecord(
  context: RoundContext,
  state: RoundState,
): Promise<{ path: string; number: number }> {
  const taken = await context.records.numbers(state.document);
  let { number } = state;
  for (; taken.includes(number); number += 1) {
    const stored = await readIfValid(context, state.document, number);
    if (stored?.record.uid === state.uid) return { path: stored.path, number };
  }
  const path = recordPath(context.docsDir, state.document, number);
  const closed = { ...state, number, record: path };
  const branch = `The branch refused the record, so it is on ${RECORDS_BRANCH}.`;
  const diverted = { ...closed, warnings: { ...closed.warnings, branch } };
  await amongRecords(context, (store) =>
    writeRecord(store, store === context.store ? closed : diverted),
  );
  return { path, number };
}

/** Writes on the usual branch, or on the one for records if that refuses. */
async function amongRecords(
  { store, records }: RoundContext,
  write: (store: Store) => Promise<void>,
): Promise<void> {
  const [, recordsBranch] = records.stores;
  try {
    await write(store);
  } catch (error) {
    if (!recordsBranch || !hasCode(error, 'write_refused')) throw error;
    await write(recordsBranch);
  }
}

async function writeRecord(store: Store, state: RoundState & { record: string }): Promise<void> {
  const id = permanentId(state.document, state.number);
  const files = renderRecord(state).map(({ path, text }) => ({
    path,
    revision: null,
    bytes: encodeText(text),
  }));
  await store.write(files, `Record round ${id} as ${state.closing?.outcome}`);
}

async function readIfValid(
  { records }: RoundContext,
  document: DocumentName,
  number: number,
): Promise<StoredRecord | undefined> {
  try {
    return await records.read(document, number);
  } catch (error) {
    if (hasCode(error, 'invalid_record', 'newer_record', 'unsupported_encoding')) return undefined;
    throw error;
  }
}
