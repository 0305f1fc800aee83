import { byteLength } from './limits.js';

const ELLIPSIS = '…';

/** At most `length` characters, and an ellipsis if there were more. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = text.slice(0, length).replace(/\p{Cs}$/u, '');
  return kept.trimEnd() + ELLIPSIS;
}

/** For limits on storage: the result takes at most that many bytes in UTF-8, ellipsis included. */
export function fitBytes(text: string, maxBytes: number): string {
  if (text.length <= maxBytes && byteLength(text) <= maxBytes) return text;
  const room = new Uint8Array(maxBytes - byteLength(ELLIPSIS));
  return shorten(text, new TextEncoder().encodeInto(text, room).read);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Names in a sentence, with a count in place of those past the first `most`. */
export function listed(names: readonly string[], most = 10): string {
  const shown = names.slice(0, most);
  const rest = names.length - shown.length;
  return shown.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
