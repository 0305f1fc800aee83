import pLimit, { type LimitFunction } from 'p-limit';

/** Temporal takes ten updates at once for one workflow, and other API processes may send some. */
const UPDATES_AT_ONCE = 5;

interface Lane<Answer> {
  updates: LimitFunction;
  queries: LimitFunction;
  nextQuery?: Promise<Answer>;
  users: number;
}

/** Paces the calls to each round, since Temporal refuses a burst that meets one workflow. */
export class RoundTraffic<Answer> {
  private readonly lanes = new Map<string, Lane<Answer>>();

  update<Result>(round: string, send: () => Promise<Result>): Promise<Result> {
    return this.inLane(round, ({ updates }) => updates(send));
  }

  /** One at a time. Callers share a query that has not started yet, so none gets an old answer. */
  query(round: string, ask: () => Promise<Answer>): Promise<Answer> {
    return this.inLane(round, (lane) => {
      lane.nextQuery ??= lane.queries(() => {
        lane.nextQuery = undefined;
        return ask();
      });
      return lane.nextQuery;
    });
  }

  private async inLane<Result>(
    round: string,
    work: (lane: Lane<Answer>) => Promise<Result>,
  ): Promise<Result> {
    const lane = this.lanes.get(round) ?? {
      updates: pLimit(UPDATES_AT_ONCE),
      queries: pLimit(1),
      users: 0,
    };
    this.lanes.set(round, lane);
    lane.users += 1;
    try {
      return await work(lane);
    } finally {
      lane.users -= 1;
      if (lane.users === 0) this.lanes.delete(round);
    }
  }
}
