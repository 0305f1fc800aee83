import { shorten } from '../../domain/words.js';

// These are GitHub's limits. Every forge keeps to them, so that a round reads the same on each.

/** GitHub notifies about this many people per comment. */
export const MENTIONS_PER_COMMENT = 50;
export const TITLE_LENGTH = 256;
const LABEL_LENGTH = 50;
/** GitHub takes 65,536 characters; the rest is room for the marker. */
export const BODY_LENGTH = 64_000;
const KEPT_END = 8000;
const OMISSION = "\n\n_… shortened to fit the forge's limit …_\n\n";

export function fitTitle(title: string): string {
  return cut(title.replace(/\s+/g, ' ').trim(), TITLE_LENGTH);
}

/** A comma would split the label in a list query. */
export function fitLabel(label: string): string {
  return cut(label.replace(/[\s,]+/g, ' ').trim(), LABEL_LENGTH);
}

/** Leaves out whole lines from the middle: half a line could lose the escaping of its text. */
export function fitBody(body: string): string {
  if (body.length <= BODY_LENGTH) return body;
  const head = body.slice(0, BODY_LENGTH - KEPT_END);
  const end = body.slice(-KEPT_END);
  const keptHead = head.includes('\n')
    ? head.slice(0, head.lastIndexOf('\n'))
    : cut(head, head.length - 1);
  const keptEnd = end.includes('\n') ? end.slice(end.indexOf('\n') + 1) : '';
  return keptHead + OMISSION + keptEnd;
}

function cut(text: string, length: number): string {
  return text.length <= length ? text : shorten(text, length - 1);
}
