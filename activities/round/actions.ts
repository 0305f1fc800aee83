import { listMarks } from '../../adapters/store/round-actions.js';
import { hasCode } from '../../domain/errors.js';
import { type DoneMark, donePath, renderDone } from '../../domain/round/done-file.js';
import { encodeText } from '../../domain/text.js';
import type { RoundContext } from './context.js';

/** The first mark stands, so a repeat changes nothing. `record` is the record's path. */
export async function writeActionDone(
  { store, records }: RoundContext,
  record: string,
  mark: DoneMark,
): Promise<void> {
  const path = donePath(record, mark.action);
  if ((await listMarks(records.stores, record))(path)) return;
  const files = [{ path, revision: null, bytes: encodeText(renderDone(mark)) }];
  const message = `Mark action ${mark.action} of round ${mark.round} as done`;
  const [, recordsBranch] = records.stores;
  try {
    await store.write(files, message).catch((error: unknown) => {
      if (!recordsBranch || !hasCode(error, 'write_refused')) throw error;
      return recordsBranch.write(files, message);
    });
  } catch (error) {
    // Someone else has marked it since the look above.
    if (!hasCode(error, 'revision_conflict')) throw error;
  }
}
