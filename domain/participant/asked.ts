import { isQuotedIn, type CheckedPoint } from './checklist-comment.js';
import { isBy, ownComments } from './own-comments.js';
import type { Review } from './review.js';

/** A question that a rule-based reviewer put in the discussion, which is its only memory. */
export interface Asked {
  id: string;
  /** Its letters, so that markup makes no difference. */
  key: string;
  /** Undefined if the rules did not write it, as for a model's under the same name. */
  written?: { topic: string; question: string; quotes: string[] } | undefined;
  /** `dismissed` by someone else, or `closed` by the reviewer itself. */
  state: 'open' | 'dismissed' | 'closed';
}

const QUESTION = /^(Q: \*\*(.+?)\.\*\* (.+))((?:\s*^>.*)*)/gm;

function letters(text: string): string {
  return text.replace(/&(lt|amp);|[^\p{L}\p{N}]/gu, '');
}

export function askedBy(name: string, review: Review): Asked[] {
  const bodies = ownComments(name, review).map(({ body }) => body);
  const byKey = new Map<string, NonNullable<Asked['written']>[]>();
  for (const [, line = '', topic = '', question = '', below = ''] of bodies.flatMap((body) => [
    ...body.matchAll(QUESTION),
  ])) {
    const key = letters(line.slice(1));
    byKey.set(key, [...(byKey.get(key) ?? []), { topic, question, quotes: below.split('\n') }]);
  }
  return review.items
    .filter((item) => item.kind === 'question' && isBy(name, item))
    .map(({ id, text, closed }) => {
      const key = letters(text);
      const isOwnDoing = bodies.some((body) => body.includes(`ANSWER: ${id} `));
      const state = !closed ? 'open' : isOwnDoing ? 'closed' : 'dismissed';
      return { id, key, written: byKey.get(key)?.shift(), state };
    });
}

function about({ point: { topic, question } }: CheckedPoint, asked: Asked[]): Asked[] {
  const opening = letters(topic + question);
  return asked.filter(({ key }) => key.startsWith(opening));
}

/** A question that the reviewer closed itself comes back if the text that covered it goes. */
export function pointWithHistory(found: CheckedPoint, asked: Asked[]): CheckedPoint {
  const latest = about(found, asked).at(-1);
  if (latest?.state === 'dismissed') return { point: found.point, state: 'covered', evidence: [] };
  return latest?.state === 'open' ? { ...found, askedAs: latest.id } : found;
}

/** To dismiss a fault is to dismiss the places that it quoted, and no others. */
export function faultWithHistory(found: CheckedPoint, asked: Asked[]): CheckedPoint[] {
  const earlier = about(found, asked);
  const dismissed = earlier.flatMap(({ state, written }) =>
    state === 'dismissed' ? (written?.quotes ?? []) : [],
  );
  const evidence = found.evidence.filter((place) => !isQuotedIn(dismissed, place));
  if (evidence.length === 0) return [];
  const open = earlier.findLast(({ state }) => state === 'open');
  return [{ ...found, evidence, ...(open && { askedAs: open.id }) }];
}
