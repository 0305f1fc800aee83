import { conflict, type PlenumError, unavailable } from '../errors.js';
import { type DocumentName, documentId, permanentId } from './ids.js';
import type { OpenRoundRequest } from './requests.js';
import type { RoundState, VenueAddress } from './state.js';
import { outlineOf } from './view.js';

/** A request for a round. */
export interface Opening {
  /** The same for a request that is repeated. */
  id: string;
  document: DocumentName;
  request: OpenRoundRequest;
  /** The venue of the round that this request has closed. */
  replaces?: VenueAddress;
}

export const NOT_READY = 'round_not_ready';

/** Whoever gets this refusal sends the request again. */
export function notReady(): PlenumError {
  const detail =
    'The round is still opening or closing, and its warnings may say why. A replacement may still take effect, so repeat the request with the same Idempotency-Key.';
  return unavailable(NOT_READY, detail);
}

export function roundExists(round: string, advice: string, more: object = {}): PlenumError {
  return conflict('round_exists', `Round ${round} is open. ${advice}`, { round, ...more });
}

export function heldElsewhere(round: string, path: string): PlenumError {
  return roundExists(round, `It holds ${path} under that key: use the key, or close the round.`);
}

/** Refuses an opening that meets a round, unless it can reuse or replace that round now. */
export function checkSecondOpening(round: RoundState, { request }: Opening): void {
  if (round.record === undefined && (request.on_existing ?? 'fail') === 'fail') {
    const { document, number } = round;
    const isOtherFile = request.path !== undefined && request.path !== document.path;
    throw roundExists(
      documentId(document),
      isOtherFile
        ? `It is about ${document.path}. Wait until it has closed, or give this file a key of its own.`
        : 'Give `on_existing` as `reuse` or `replace`, or wait until it has closed.',
      { permanent_id: permanentId(document, number), issue: outlineOf(round).issue },
    );
  }
  if (round.closing || round.stage === 'opening') throw notReady();
}

/** A reuse takes a deadline and a roster. Whoever also sent terms must not think that they hold. */
export function ignoredByReuse(request: OpenRoundRequest): string[] {
  return (['signoff', 'final_comment_period'] as const)
    .filter((key) => request[key] !== undefined)
    .map((key) => `A reuse does not take \`${key}\`, so the round keeps its own.`);
}
