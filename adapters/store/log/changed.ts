import { parseRecord } from '../../../domain/round/record.js';
import { documentsOf } from '../../../domain/round/record-documents.js';
import { compareWithSigned } from '../../../domain/round/verify-documents.js';
import { readText } from '../../../domain/text.js';
import { readDocumentFiles } from '../documents.js';
import { RoundRecords } from '../round-records.js';
import type { Store } from '../store.js';

/** Whether a document differs from what a record signed. The index holds no hashes, as few are asked for. */
export async function hasChanged(
  store: Store,
  docsDir: string,
  { path, record }: { path: string; record: string },
): Promise<boolean> {
  for (const branch of new RoundRecords(store, docsDir).stores) {
    const file = await branch.read(record);
    if (!file) continue;
    const documents = documentsOf(parseRecord(readText(file.bytes, record), record));
    const signed = documents.find((document) => document.path === path);
    const files = signed && (await readDocumentFiles(store, path, signed.convention));
    if (!signed || !files) return false;
    const texts = { text: files.text, details: files.setting.details };
    return compareWithSigned(signed, texts).change === 'edited';
  }
  return false;
}
