import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';

/** Temporal takes ten updates at once for one workflow, and other API processes may send some. */
const UPDATES_AT_ONCE = 5;
const BUSY_ROUNDS = 1000;

type Lane<Answer> = { updates: LimitFunction; queries: LimitFunction; next?: Promise<Answer> };

/** Paces the calls to each round, since Temporal refuses a burst that meets one workflow. */
export class RoundTraffic<Answer> {
  private readonly lanes = new LRUCache<string, Lane<Answer>>({
    max: BUSY_ROUNDS,
    memoMethod: () => ({ updates: pLimit(UPDATES_AT_ONCE), queries: pLimit(1) }),
  });

  update<Result>(round: string, send: () => Promise<Result>): Promise<Result> {
    return this.lanes.memo(round).updates(send);
  }

  /** One at a time. Callers share a query that has not started yet, so none gets an old answer. */
  query(round: string, ask: () => Promise<Answer>): Promise<Answer> {
    const lane = this.lanes.memo(round);
    return (lane.next ??= lane.queries(() => {
      lane.next = undefined;
      return ask();
    }));
  }
}
