import { latestOf, type Order, secondOf } from '../order.js';
import type { RoundState } from '../state.js';
import type { Draft } from './draft.js';

const KEPT_SECONDS = 25 * 60 * 60;
/** Long enough for a call that was cut off to be made again. */
const BRIEF_SECONDS = 2 * 60;
const MAX_RECEIPTS = 10_000;

/** The number of the round that took a request or comment, which may be one that this one replaced. */
export function takerOf({ receipts }: RoundState, id: string): number | undefined {
  return receipts.find(([taken]) => taken === id)?.[2];
}

export function hasReceipt(round: RoundState, id: string): boolean {
  return takerOf(round, id) !== undefined;
}

export function keepReceipt(
  round: Draft,
  id: string,
  { order = round.latest, isBrief }: { order?: Order; isBrief?: boolean } = {},
): void {
  const now = secondOf(round.now);
  const valid = round.receipts.filter(([other, until]) => until > now && other !== id);
  const until = now + (isBrief ? BRIEF_SECONDS : KEPT_SECONDS);
  round.receipts = [...valid.slice(1 - MAX_RECEIPTS), [id, until, round.number]];
  round.latest = latestOf(round.latest, order);
}
