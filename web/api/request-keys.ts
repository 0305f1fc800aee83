import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { stored } from '../storage.js';

/** By then the phase may have changed, so the same bare vote is meant anew. */
const VOTE_RETRY_MS = 300_000;
/** The service remembers a key no longer. */
const RETRY_MS = 24 * 3_600_000;

interface Unanswered {
  request: string;
  key: string;
  path: string;
  isVote: boolean;
  expiresAt: number;
}

/** It outlives the page, as the draft does that would be sent again. */
const slot = stored('localStorage', 'unanswered');

function unanswered(): Unanswered[] {
  return (JSON.parse(slot.get() || '[]') as Unanswered[]).filter(
    ({ expiresAt }) => expiresAt > Date.now(),
  );
}

function keepOnly(requests: Unanswered[]): void {
  slot.set(requests.length > 0 ? JSON.stringify(requests) : '');
}

/**
 * A request keeps its Idempotency-Key until `forget`, so that sending it again cannot count twice.
 * The same words are the same request, whatever else the page has learnt meanwhile.
 */
export function requestKey(
  path: string,
  content: { author?: unknown; vote?: unknown; decision?: unknown; text?: unknown },
): { key: string; forget(): void } {
  const identity = [path, content.text ? [content.author, content.text] : content];
  const request = bytesToHex(sha256(utf8ToBytes(JSON.stringify(identity))));
  const isVote = (content.vote ?? content.decision) !== undefined;
  const all = unanswered();
  // Going back to an earlier vote is a new vote, and its old key would swallow it.
  const others = all.filter(
    (earlier) =>
      earlier.request !== request && !(isVote && earlier.isVote && earlier.path === path),
  );
  // Not randomUUID, which browsers withhold from pages served over plain HTTP.
  const key =
    all.find((earlier) => earlier.request === request)?.key ??
    crypto.getRandomValues(new Uint32Array(4)).join('-');
  const expiresAt = Date.now() + (isVote && !content.text ? VOTE_RETRY_MS : RETRY_MS);
  keepOnly([...others, { request, key, path, isVote, expiresAt }]);
  return { key, forget: () => keepOnly(unanswered().filter((earlier) => earlier.key !== key)) };
}
