import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 120_000;
const LOOK_MS = 100;

/** Waits until `count` reaches `wanted`, and gives up only if it stops rising. */
export async function untilCount(
  what: string,
  wanted: number,
  count: () => number | Promise<number>,
): Promise<void> {
  let best = { count: -1, at: Date.now() };
  while (best.count < wanted) {
    const counted = await count();
    if (counted > best.count) best = { count: counted, at: Date.now() };
    if (Date.now() - best.at > PATIENCE_MS) {
      throw new Error(`Only ${best.count} of ${wanted} ${what}, and no more are coming.`);
    }
    if (counted < wanted) await sleep(LOOK_MS);
  }
}
