/** Scripts without spaces between words have no boundary to look for. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Gives the offsets at which any of its terms starts in a folded text. */
export type TermFinder = (folded: string) => number[];

/** The spelling in which terms and text are compared: lower case, with a hyphen as a space. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replaceAll('’', "'").replace(/[-‐]/g, ' ');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A term is matched as whole words, with or without a plural s; `*` stands for any ending. */
export function termFinder(terms: readonly string[]): TermFinder {
  if (terms.length === 0) return () => [];
  const alternatives = terms
    .toSorted((a, b) => b.length - a.length)
    .map((term) => fold(term).split('*').map(escapeRegExp).join('[^\\s.,;:!?]{0,30}'));
  // Boundaries are checked per match: Unicode look-arounds in the pattern would run at every offset.
  const pattern = new RegExp(`(?:${alternatives.join('|')})(?:e?s)?`, 'g');
  return (folded) => {
    const offsets: number[] = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(folded); match; match = pattern.exec(folded)) {
      const { index } = match;
      if (isBoundary(folded, index) && isBoundary(folded, pattern.lastIndex)) offsets.push(index);
      pattern.lastIndex = index + 1;
    }
    return offsets;
  };
}

function isBoundary(text: string, offset: number): boolean {
  return [text.charAt(offset - 1), text.charAt(offset)].some(
    (character) => !WORD_CHARACTER.test(character) || UNSPACED.test(character),
  );
}
