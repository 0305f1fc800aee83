import { FileCache } from '../../adapters/store/file-cache.js';
import { RoundRecords, withAllItems } from '../../adapters/store/round-records.js';
import type { Store, StoredFile } from '../../adapters/store/store.js';
import { recordPath, recordsFolder } from '../../domain/round/ids.js';
import { parseRecord, recordedRound } from '../../domain/round/record.js';
import type { Round, RoundRow } from '../../domain/round/schemas.js';
import { rowOf } from '../../domain/round/view.js';
import { readText } from '../../domain/text.js';
import { openRoundRows } from '../../workflows/contracts/round.js';
import type { ApiContext } from '../context.js';
import { promptly } from '../deadlines.js';

/** A listing of Temporal's index that is older than this is renewed in the background. */
const FRESH_MS = 1000;
/** An index that answers this quickly is worth the wait. */
const QUICK_MS = 100;
/** A listing that is older than this is not shown. */
const USABLE_MS = 15_000;
/** How far the index may lag behind a workflow. */
const INDEX_LAG_MS = 2000;

/** Every round as a row. It is a cache that can be dropped at any time: no decision reads it. */
export class RoundListing {
  private readonly records: FileCache<Promise<RoundRow | undefined> | undefined>[];
  private open = { rows: [] as RoundRow[], at: 0, tookMs: 0 };
  private renewal: Promise<void> | undefined;
  private readonly noted = new Map<string, { row: RoundRow; at: number }>();

  constructor(private readonly context: ApiContext) {
    const { store, config } = context;
    this.records = new RoundRecords(store, config.docs_dir).stores.map(
      (branch) =>
        new FileCache(branch, {
          under: recordsFolder(config.docs_dir),
          suffix: '.md',
          derive: (file) => this.rowOfRecord(branch, file),
          onRefusal: () => undefined,
        }),
    );
  }

  async rows(): Promise<RoundRow[]> {
    const open = await this.openRows();
    const files = await Promise.all(this.records.toReversed().map((cache) => cache.list()));
    const closed = (await Promise.all(files.flat())).filter((row) => row !== undefined);
    const rows = [...new Map([...open, ...closed].map((row) => [row.permanent_id, row])).values()];
    const latest = new Map<string, number>();
    for (const { id, number } of rows) latest.set(id, Math.max(number, latest.get(id) ?? 0));
    return rows.map((row) =>
      row.number === latest.get(row.id) ? row : { ...row, id: row.permanent_id },
    );
  }

  /** Lets a list show at once what this API has just answered. */
  note(round: Round): void {
    const now = Date.now();
    this.noted.delete(round.permanent_id);
    this.noted.set(round.permanent_id, { row: rowOf(round), at: now });
    for (const [id, { at }] of this.noted) {
      if (at > now - USABLE_MS - INDEX_LAG_MS) break;
      this.noted.delete(id);
    }
  }

  private async openRows(): Promise<RoundRow[]> {
    const age = Date.now() - this.open.at;
    if (age > USABLE_MS || (age > FRESH_MS && this.open.tookMs < QUICK_MS)) await this.renew();
    else if (age > FRESH_MS) this.renew().catch(() => undefined);
    const newer = [...this.noted.values()].filter(({ at }) => at > this.open.at - INDEX_LAG_MS);
    return [...this.open.rows, ...newer.map(({ row }) => row)];
  }

  private renew(): Promise<void> {
    const { temporal } = this.context;
    const at = Date.now();
    this.renewal ??= promptly(temporal, () => openRoundRows(temporal))
      .then((rows) => void (this.open = { rows, at, tookMs: Date.now() - at }))
      .finally(() => (this.renewal = undefined));
    return this.renewal;
  }

  /** Undefined for the other files that people keep among the records. */
  private rowOfRecord(
    store: Store,
    { path, bytes }: StoredFile,
  ): Promise<RoundRow | undefined> | undefined {
    const record = parseRecord(readText(bytes, path), path);
    if (path !== recordPath(this.context.config.docs_dir, record.document, record.number))
      return undefined;
    return withAllItems(store, { path, record })
      .catch(() => record)
      .then((whole) => rowOf(recordedRound(whole, path)));
  }
}
