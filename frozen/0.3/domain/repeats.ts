import { type RoundState, secondOf } from './state.js';

const KEYED_SECONDS = 25 * 60 * 60;
/** Long enough for a call that was cut off to be made again. */
const UNKEYED_SECONDS = 2 * 60;
const MAX_REMEMBERED = 10_000;

export interface RequestName {
  requestId: string;
  /** The caller gave an Idempotency-Key, and may send the request again much later. */
  keyed?: boolean;
}

/** Temporal tells a repeated update only within one run of a workflow, and a round has many. */
export function isRepeat({ requests }: RoundState, requestId: string): boolean {
  return requests.some(([id]) => id === requestId);
}

export function rememberRequest(state: RoundState, request: RequestName, now: string): void {
  const second = secondOf(now);
  state.requests = state.requests.filter(([, until]) => until > second).slice(1 - MAX_REMEMBERED);
  const seconds = request.keyed ? KEYED_SECONDS : UNKEYED_SECONDS;
  state.requests.push([request.requestId, second + seconds]);
}

/** A request that was refused may be made again. */
export function forgetRequest(state: RoundState, requestId: string): void {
  state.requests = state.requests.filter(([id]) => id !== requestId);
}
