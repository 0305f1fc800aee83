import { type RoundState, secondOf } from './state.js';

const REMEMBERED_SECONDS = 25 * 60 * 60;
const MAX_REMEMBERED = 10_000;

/** Temporal tells a repeated update only within one run of a workflow, and a round has many. */
export function isRepeat({ requests }: RoundState, requestId: string | undefined): boolean {
  return requests.some(([id]) => id === requestId);
}

export function rememberRequest(state: RoundState, requestId: string, now: string): void {
  const second = secondOf(now);
  state.requests = state.requests
    .filter(([, at]) => at > second - REMEMBERED_SECONDS)
    .slice(1 - MAX_REMEMBERED);
  state.requests.push([requestId, second]);
}
