import { diff3Merge } from 'node-diff3';
import { linesOf, wordsOf } from '../content/word-diff.js';

/** A place that both have changed. */
export interface Overlap {
  mine: string;
  theirs: string;
}

export type MergedPart = string | Overlap;

/** More words than this take too long to compare, and are left to the writer. */
const MAX_WORDS = 3000;

/** An overlap is given as whole lines, so that keeping both makes no sentence that nobody wrote. */
function byWords(mine: string, base: string, theirs: string): MergedPart[] {
  const [a, o, b] = [wordsOf(mine), wordsOf(base), wordsOf(theirs)];
  if (Math.max(a.length, o.length, b.length) > MAX_WORDS) return [{ mine, theirs }];
  const lines: Overlap[] = [];
  let line = { mine: '', theirs: '' };
  for (const { ok = [], conflict } of diff3Merge(a, o, b)) {
    line.mine += conflict?.a.join('') ?? '';
    line.theirs += conflict?.b.join('') ?? '';
    for (const word of ok) {
      line = { mine: line.mine + word, theirs: line.theirs + word };
      if (!word.includes('\n')) continue;
      lines.push(line);
      line = { mine: '', theirs: '' };
    }
  }
  return [...lines, line].map((both) => (both.mine === both.theirs ? both.mine : both));
}

/** Two edits of one text together. Nothing of either is dropped: where they overlap, both are given. */
export function mergeEdits(mine: string, base: string, theirs: string): MergedPart[] {
  return diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs))
    .flatMap(({ ok = [], conflict }) =>
      conflict
        ? byWords(conflict.a.join(''), conflict.o.join(''), conflict.b.join(''))
        : ok.join(''),
    )
    .filter(Boolean);
}

export function bothOf({ mine, theirs }: Overlap): string {
  return theirs + (theirs.endsWith('\n') || theirs === '' ? '' : '\n') + mine;
}

/** A title or a list of names, which is taken as a whole. */
export function mergeField(mine: string, base: string, theirs: string): MergedPart {
  if (mine === base) return theirs;
  return theirs === base || theirs === mine ? mine : { mine, theirs };
}

export function bothListed({ mine, theirs }: Overlap): string {
  return [...new Set(`${theirs},${mine}`.split(/\s*,\s*/))].filter(Boolean).join(', ');
}
