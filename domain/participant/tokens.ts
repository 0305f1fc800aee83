import { byteLength } from '../limits.js';

/** On the safe side for English, and about right for code and for scripts of three bytes. */
export const BYTES_PER_TOKEN = 3;

export function estimateTokens(text: string): number {
  return Math.ceil(byteLength(text) / BYTES_PER_TOKEN);
}
