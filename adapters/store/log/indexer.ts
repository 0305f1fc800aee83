import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Reading } from '../../../domain/decision/facts.js';
import type { Indexing } from '../../../domain/decision/schemas.js';
import { TransientError, unavailable } from '../../../domain/errors.js';
import { type IndexDatabase, isDamage } from './database.js';
import { isLasting, type LogSources, type Source } from './sources.js';
import type { KnownFile, LogTables } from './tables.js';

const BATCH = 50;
const READS_AT_ONCE = 8;
/** How often one step starts over on a new file before its error counts. */
const REBUILDS = 2;
/** The stamp of a file that could not be read for a reason that may pass. */
const TRY_AGAIN = '';

/** The files that an answer depends on. */
export type Needs = (source: Source) => boolean;

/**
 * Keeps the index equal to the files. All work is done in short steps, one at a time, so that
 * requests share it, and one that needs few files gets past a long build.
 */
export class Indexer {
  private readonly inTurn = pLimit(1);
  private nextLook: Promise<void> | undefined;
  private known = new Map<string, KnownFile>();
  private readonly pending = new Map<string, Source>();
  private readonly failed = new Map<string, Source>();
  /** Beside those that changed, the paths to be compared with the index. */
  private readonly doubtful = new Set<string>();
  private isClosed = false;

  constructor(
    private readonly sources: LogSources,
    private readonly db: IndexDatabase,
    private readonly tables: LogTables,
    private readonly onProgress: (progress: Indexing) => void,
  ) {}

  /** Notices every change that was made before the call. Calls that wait together share one look. */
  look(): Promise<void> {
    return (this.nextLook ??= this.step(async () => {
      this.nextLook = undefined;
      await this.sources.look();
      for (const [path, source] of this.failed) this.pending.set(path, source);
      this.failed.clear();
    }));
  }

  /** Indexes what `needs` asks for, and then answers. With `until`, it answers by that time. */
  async answer<Result>(
    needs: Needs,
    read: (indexing: Indexing | undefined) => Result,
    until = Infinity,
  ): Promise<Result> {
    for (;;) {
      const answer = await this.step(async () => {
        await this.plan();
        const batch = this.nextBatch(needs);
        if (batch.length === 0) return { result: read(undefined) };
        if (Date.now() >= until) return { result: read(this.progress()) };
        await this.index(batch);
        return undefined;
      });
      if (answer) return answer.result;
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.inTurn(() => {
      this.sources.close();
      this.db.close();
    });
  }

  private step<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      for (let rebuilds = 0; ; rebuilds += 1) {
        if (this.isClosed) throw unavailable('stopping', 'The service is stopping. Try again.');
        try {
          return await work();
        } catch (error) {
          // Damage inside a value gets past SQLite, and shows when its JSON is parsed.
          if (rebuilds === REBUILDS || !(isDamage(error) || error instanceof SyntaxError))
            throw error;
          this.db.discard();
        }
      }
    });
  }

  private progress(): Indexing {
    const unknown = [...this.pending.keys()].filter((path) => !this.known.has(path));
    const total = this.known.size + unknown.length;
    return { done: total - this.pending.size, total };
  }

  /** Works out which files are to be read, and drops those that are gone. */
  private async plan(): Promise<void> {
    if (this.db.changedElsewhere()) {
      const isFirst = this.known.size === 0;
      this.known = new Map(this.tables.known().map((file) => [file.path, file]));
      for (const path of this.known.keys()) this.doubtful.add(path);
      this.sources.reviewAll();
      // Another process may have seen newer files, and the two must not undo each other's work.
      if (!isFirst) await this.sources.look();
    }
    for (const path of this.sources.takeChanged()) this.doubtful.add(path);
    if (this.doubtful.size === 0) return;

    const recorded = new Map([...this.known.values()].flatMap((file) => file.recorded));
    const gone: string[] = [];
    for (const path of this.doubtful) {
      const source = this.sources.sourceAt(path, recorded.get(path));
      if (source && source.stamp === this.failed.get(path)?.stamp) continue;
      this.failed.delete(path);
      if (source && source.stamp !== this.known.get(path)?.stamp) this.pending.set(path, source);
      else this.pending.delete(path);
      if (!source && this.known.has(path)) gone.push(path);
    }
    if (gone.length > 0) this.tables.save(gone, []);
    this.doubtful.clear();
    for (const path of gone) this.remember(path, undefined);
    return this.plan();
  }

  /** A record brings its documents into the log, or lets them go, so they are looked at again. */
  private remember(path: string, file: KnownFile | undefined): void {
    for (const each of [this.known.get(path), file]) {
      for (const [document] of each?.recorded ?? []) this.doubtful.add(document);
    }
    if (file) this.known.set(path, file);
    else this.known.delete(path);
  }

  private nextBatch(needs: Needs): Source[] {
    const batch: Source[] = [];
    for (const source of this.pending.values()) {
      if (needs(source) && batch.push(source) === BATCH) break;
    }
    return batch;
  }

  private async index(batch: Source[]): Promise<void> {
    const read = await pLimit(READS_AT_ONCE).map(batch, (source) => this.read(source));
    this.tables.save([], read);
    for (const [index, source] of batch.entries()) {
      const [file] = read[index] as [KnownFile, Reading];
      this.remember(file.path, file);
      this.pending.delete(file.path);
      if (file.stamp === TRY_AGAIN) this.failed.set(file.path, source);
    }
    await this.plan();
    // A few files that this request did not need are no build.
    if (batch.length === BATCH || this.pending.size === 0) this.onProgress(this.progress());
  }

  private async read(source: Source): Promise<[KnownFile, Reading]> {
    let { stamp } = source;
    // A store that answers from memory would otherwise keep the event loop for a whole batch.
    await nextTurn();
    const reading = await this.sources.read(source).catch((error: Error) => {
      if (error instanceof TransientError) throw error;
      if (!isLasting(error)) stamp = TRY_AGAIN;
      return this.sources.unreadable(source, error);
    });
    const { path, role } = source;
    const about = role === 'record' ? (reading.about ?? []) : [];
    const recorded = about.map((each): [string, string] => [each.path, each.facts.kind]);
    return [{ path, stamp, role, recorded }, reading];
  }
}
