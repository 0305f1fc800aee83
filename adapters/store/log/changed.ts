import { parseRecord } from '../../../domain/round/record.js';
import { compareWithSigned } from '../../../domain/round/verify-documents.js';
import { readText } from '../../../domain/text.js';
import { readDocumentFiles } from '../documents.js';
import { RoundRecords } from '../round-records.js';
import type { Store } from '../store.js';

/** Whether a record's document differs from what was signed. The index holds no hashes, as few are asked for. */
export async function hasChanged(store: Store, docsDir: string, path: string): Promise<boolean> {
  for (const branch of new RoundRecords(store, docsDir).stores) {
    const file = await branch.read(path);
    if (!file) continue;
    const record = parseRecord(readText(file.bytes, path), path);
    const files = await readDocumentFiles(store, record.document.path, record.convention);
    const texts = files && { text: files.text, details: files.setting.details };
    return texts !== undefined && compareWithSigned(record, texts).change === 'edited';
  }
  return false;
}
