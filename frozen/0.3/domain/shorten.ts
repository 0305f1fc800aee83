import { byteLength } from './limits.js';

const ELLIPSIS = '…';

/** Text of at most that many bytes in UTF-8, cut between characters and marked as cut. */
export function shorten(text: string, maxBytes: number): string {
  if (text.length <= maxBytes && byteLength(text) <= maxBytes) return text;
  let kept = '';
  let room = maxBytes - byteLength(ELLIPSIS);
  for (const character of text) {
    room -= byteLength(character);
    if (room < 0) break;
    kept += character;
  }
  return kept.trimEnd() + ELLIPSIS;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Names in a sentence, with a count in place of those past the tenth. */
export function listed(names: readonly string[]): string {
  const shown = names.slice(0, 10);
  const rest = names.length - shown.length;
  return shown.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
