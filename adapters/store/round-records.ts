import {
  type DocumentName,
  recordPath,
  RECORDS_BRANCH,
  recordsFolder,
  recordNumber,
} from '../../domain/round/ids.js';
import { itemFilesOf, parseItemFile, parseRecord } from '../../domain/round/record.js';
import type { RoundRecord } from '../../domain/round/record-schema.js';
import { readText } from '../../domain/text.js';
import { readExisting, type Store } from './store.js';

export interface StoredRecord {
  path: string;
  record: RoundRecord;
}

/** The records of closed rounds, on the usual branch and on the one for records. */
export class RoundRecords {
  /** In the order in which a record is offered to them. */
  readonly stores: Store[];

  constructor(
    store: Store,
    readonly docsDir: string,
  ) {
    this.stores = store.onBranch ? [store, store.onBranch(RECORDS_BRANCH)] : [store];
  }

  /** Highest first. */
  async numbers(document: DocumentName): Promise<number[]> {
    const under = recordsFolder(this.docsDir);
    const prefix = recordPath(this.docsDir, document, 1).replace(/1\.md$/, '');
    const listings = await Promise.all(this.stores.map((store) => store.list({ under, prefix })));
    const numbers = listings
      .flat()
      .flatMap(({ path }) => recordNumber(this.docsDir, document, path) ?? []);
    return [...new Set(numbers)].sort((a, b) => b - a);
  }

  async read(document: DocumentName, number: number): Promise<StoredRecord | undefined> {
    const path = recordPath(this.docsDir, document, number);
    for (const store of this.stores) {
      const file = await store.read(path);
      if (!file) continue;
      const record = parseRecord(readText(file.bytes, path), path);
      return { path, record: await withAllItems(store, { path, record }) };
    }
    return undefined;
  }
}

export async function withAllItems(
  store: Pick<Store, 'read'>,
  { path, record }: StoredRecord,
): Promise<RoundRecord> {
  const more = await Promise.all(
    itemFilesOf(record, path).map(async (part) =>
      parseItemFile(readText((await readExisting(store, part)).bytes, part), part),
    ),
  );
  return { ...record, items: [...record.items, ...more.flat()] };
}
