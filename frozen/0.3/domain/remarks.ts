import { byteLength } from './limits.js';
import { shorten } from './shorten.js';
import { addWarnings, type RoundState } from './state.js';

const REMARK_BUDGET_BYTES = 256 * 1024;
const SHORT_REMARK_BYTES = 100;

/**
 * A note or reason as the round keeps it. A full round must still take decisions, so once these
 * have used up their room they are shortened, never refused.
 */
export function keepRemark(state: RoundState, typed: string | undefined): string | undefined {
  const text = typed?.trim();
  if (!text) return undefined;
  if (byteLength(text) <= SHORT_REMARK_BYTES) return text;
  const bytes = byteLength(JSON.stringify(text));
  if (state.remarkBytes + bytes <= REMARK_BUDGET_BYTES) {
    state.remarkBytes += bytes;
    return text;
  }
  addWarnings(state, [
    `Notes and reasons have reached 256 kB, so further ones are cut to ${SHORT_REMARK_BYTES} bytes.`,
  ]);
  return shorten(text, SHORT_REMARK_BYTES);
}
