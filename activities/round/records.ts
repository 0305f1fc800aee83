import type { StoredRecord } from '../../adapters/store/round-records.js';
import type { Store } from '../../adapters/store/store.js';
import { hasCode } from '../../domain/errors.js';
import {
  type DocumentName,
  permanentId,
  recordPath,
  RECORDS_BRANCH,
} from '../../domain/round/ids.js';
import { renderRecord } from '../../domain/round/record.js';
import type { RoundState } from '../../domain/round/state.js';
import { encodeText } from '../../domain/text.js';
import type { RoundContext } from './context.js';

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
  const [, recordsBranch] = context.records.stores;
  try {
    await writeRecord(context.store, closed);
  } catch (error) {
    if (!recordsBranch || !hasCode(error, 'write_refused')) throw error;
    const branch = `The branch refused the record, so it is on ${RECORDS_BRANCH}.`;
    await writeRecord(recordsBranch, { ...closed, warnings: { ...closed.warnings, branch } });
  }
  return { path, number };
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
