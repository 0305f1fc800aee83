import { diffArrays } from 'diff';

/** Past this many changes, a diff is slow to make and hard to read, so the whole part counts as replaced. */
const MAX_EDITS = 2000;

const words = new Intl.Segmenter(undefined, { granularity: 'word' });

/** A replacement, and the unchanged text that follows it. */
export interface Change {
  removed: string;
  added: string;
  kept: string;
}

/** Lines, each with the blank ones after it, since those would match anywhere. */
export function linesOf(text: string): string[] {
  return text.split(/(?<=\n)(?!\n)/).filter(Boolean);
}

/** Words and marks in any script, each with the white space after it. */
export function wordsOf(text: string): string[] {
  const parts: string[] = [];
  // In pieces, since segmenting one long string is slow.
  for (const piece of text.split(/(?<=\s)(?=\S)/)) {
    for (const { segment } of words.segment(piece))
      parts.push(segment.trim() ? segment : (parts.pop() ?? '') + segment);
  }
  return parts;
}

function changesBetween(before: string[], after: string[]): Change[] {
  const parts = diffArrays(before, after, {
    maxEditLength: MAX_EDITS,
    comparator: (a, b) => a === b || a.trimEnd() === b.trimEnd(),
  });
  if (!parts) return [{ removed: before.join(''), added: after.join(''), kept: '' }];
  const changes: Change[] = [];
  for (const { added, removed, value } of parts) {
    if (changes.at(-1)?.kept !== '') changes.push({ removed: '', added: '', kept: '' });
    const change = changes.at(-1) as Change;
    change[added ? 'added' : removed ? 'removed' : 'kept'] += value.join('');
  }
  return changes;
}

/** Word by word. Lines that were only wrapped anew are no change. */
export function wordDiff(before: string, after: string): Change[] {
  const changes: Change[] = [{ removed: '', added: '', kept: '' }];
  for (const lines of changesBetween(linesOf(before), linesOf(after))) {
    const inner = changesBetween(wordsOf(lines.removed), wordsOf(lines.added));
    for (const change of [...inner, { removed: '', added: '', kept: lines.kept }]) {
      if (change.removed || change.added) changes.push(change);
      else (changes.at(-1) as Change).kept += change.kept;
    }
  }
  return changes;
}
