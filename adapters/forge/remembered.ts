import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';

/** Asks once, unless the answer was a failure. */
export function remembered<Value>(ask: () => Promise<Value>): () => Promise<Value> {
  let answer: Promise<Value> | undefined;
  return () =>
    (answer ??= ask().catch((error: unknown) => {
      answer = undefined;
      throw error;
    }));
}

/**
 * For an answer that changes. Callers share a question only until it is sent, so none gets an
 * answer from before its own call. Those who come while one is under way share the next.
 */
export function askedTogether<Value>(ask: () => Promise<Value>): () => Promise<Value> {
  let last: Promise<unknown> = Promise.resolve();
  let unsent: Promise<Value> | undefined;
  async function askAfter(earlier: Promise<unknown>): Promise<Value> {
    await Promise.allSettled([earlier, nextTurn()]);
    unsent = undefined;
    return ask();
  }
  return () => (unsent ??= last = askAfter(last));
}

/** Answers that never change, by key. Each is asked for once, also by callers at the same time. */
export class Memory<Value extends object | string> {
  private readonly known: LRUCache<string, Value>;
  private readonly asked = new Map<string, Promise<Value>>();

  constructor(maxSize: number, sizeOf: (value: Value) => number = () => 0) {
    this.known = new LRUCache({ maxSize, sizeCalculation: (value) => sizeOf(value) + 1 });
  }

  async get(key: string, ask: () => Promise<Value>): Promise<Value> {
    const had = this.known.get(key) ?? this.asked.get(key);
    if (had !== undefined) return had;
    const answer = ask();
    this.asked.set(key, answer);
    try {
      this.set(key, await answer);
      return await answer;
    } finally {
      this.asked.delete(key);
    }
  }

  set(key: string, value: Value): void {
    this.known.set(key, value);
  }
}
