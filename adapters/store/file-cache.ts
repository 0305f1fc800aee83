import pLimit from 'p-limit';
import { PlenumError } from '../../domain/errors.js';
import { isHiddenFile } from '../../domain/paths.js';
import type { FileEntry, ListedFile, ListOptions, Store, StoredFile } from './store.js';

const READS_AT_ONCE = 8;

export interface FileCacheOptions<Row> extends ListOptions {
  /** One row for a file that links give several names. */
  oncePerFile?: boolean;
  /** What to remember of a file. */
  derive(file: StoredFile): Row;
  /** The row for a file that the store or `derive` refuses, so that one bad file hides no other. */
  onRefusal(path: string, error: PlenumError): Row;
}

/** A file goes by its own name if that is listed, else by its first link. */
function withoutSecondNames(files: ListedFile[]): ListedFile[] {
  const seen = new Set(files.filter(({ target }) => !target).map(({ path }) => path));
  const kept: ListedFile[] = [];
  for (const file of files) {
    if (file.target && seen.has(file.target)) continue;
    if (file.target) seen.add(file.target);
    kept.push(file);
  }
  return kept;
}

/** What was derived from a set of files, by revision. It can be dropped at any time. */
export class FileCache<Row> {
  private rows = new Map<string, { revision: string; row: Promise<Row[]> }>();
  private readonly limit = pLimit(READS_AT_ONCE);

  constructor(
    private readonly store: Store,
    private readonly options: FileCacheOptions<Row>,
  ) {}

  /** One row per file, by path. Only new and changed files are read. */
  async list(): Promise<Row[]> {
    const listed = await this.store.list(this.options);
    const visible = listed.filter(({ path }) => !isHiddenFile(path));
    const entries = this.options.oncePerFile ? withoutSecondNames(visible) : visible;
    this.rows = new Map(
      entries.map((entry) => {
        const known = this.rows.get(entry.path);
        if (known?.revision === entry.revision) return [entry.path, known];
        return [entry.path, { revision: entry.revision, row: this.limit(() => this.load(entry)) }];
      }),
    );
    return (await Promise.all([...this.rows.values()].map(({ row }) => row))).flat();
  }

  /** Forgets everything, for when something else that `derive` depends on has changed. */
  clear(): void {
    this.rows = new Map();
  }

  private async load({ path, revision }: FileEntry): Promise<Row[]> {
    try {
      const file = await this.store.read(path);
      if (file?.revision !== revision) this.rows.delete(path);
      return file ? [this.options.derive(file)] : [];
    } catch (error) {
      // Only what is wrong with the file itself lasts as long as its revision.
      if (!(error instanceof PlenumError) || error.problem.status >= 500) this.rows.delete(path);
      if (error instanceof PlenumError) return [this.options.onRefusal(path, error)];
      throw error;
    }
  }
}
