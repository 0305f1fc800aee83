import type { Round, RoundRow } from '../../domain/round/schemas.js';
import { rowOf } from '../../domain/round/view.js';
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
  private listing = { rows: [] as RoundRow[], at: 0, tookMs: 0 };
  private renewal: Promise<void> | undefined;
  private readonly noted = new Map<string, { row: RoundRow; at: number }>();

  constructor(private readonly context: ApiContext) {}

  /** It reads no record but those that these rounds may have left a moment ago. */
  async open(): Promise<RoundRow[]> {
    const running = await this.openRows();
    const closed = running.length > 0 ? await this.context.decisions.closedRounds(running) : [];
    return lastOfEach([...running, ...closed]).filter(({ stage }) => stage !== 'closed');
  }

  async rows(): Promise<RoundRow[]> {
    const running = await this.openRows();
    const rows = lastOfEach([...running, ...(await this.context.decisions.closedRounds())]);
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
    const age = Date.now() - this.listing.at;
    if (age > USABLE_MS || (age > FRESH_MS && this.listing.tookMs < QUICK_MS)) await this.renew();
    else if (age > FRESH_MS) this.renew().catch(() => undefined);
    const newer = [...this.noted.values()].filter(({ at }) => at > this.listing.at - INDEX_LAG_MS);
    return [...this.listing.rows, ...newer.map(({ row }) => row)];
  }

  private renew(): Promise<void> {
    const { temporal } = this.context;
    const at = Date.now();
    this.renewal ??= promptly(temporal, () => openRoundRows(temporal))
      .then((rows) => void (this.listing = { rows, at, tookMs: Date.now() - at }))
      .finally(() => (this.renewal = undefined));
    return this.renewal;
  }
}

function lastOfEach(rows: RoundRow[]): RoundRow[] {
  return [...new Map(rows.map((row) => [row.permanent_id, row])).values()];
}
