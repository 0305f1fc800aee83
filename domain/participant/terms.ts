/** Scripts without spaces between words have no boundary to look for. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const ANY_ENDING = '[^\\s.,;:!?)"”]{0,30}';

export interface TermMatch {
  /** Its index in the list of terms. */
  term: number;
  offset: number;
}

export type TermFinder = (folded: string) => TermMatch[];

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
  const sources = terms.map((term) => fold(term).split('*').map(escapeRegExp).join(ANY_ENDING));
  const patterns = sources.map((source) => new RegExp(`${source}(?:e?s)?`, 'y'));
  // One plain pattern finds the candidates; Unicode look-arounds in it would run at every offset.
  const anyTerm = new RegExp(sources.join('|'), 'g');
  return (folded) => {
    const matches: TermMatch[] = [];
    for (let found = anyTerm.exec(folded); found; found = anyTerm.exec(folded)) {
      const offset = found.index;
      anyTerm.lastIndex = offset + 1;
      if (!isBoundary(folded, offset)) continue;
      const term = patterns.findIndex((pattern) => {
        pattern.lastIndex = offset;
        return pattern.test(folded) && isBoundary(folded, pattern.lastIndex);
      });
      if (term >= 0) matches.push({ term, offset });
    }
    return matches;
  };
}

function isBoundary(text: string, offset: number): boolean {
  return [text.charAt(offset - 1), text.charAt(offset)].some(
    (character) => !WORD_CHARACTER.test(character) || UNSPACED.test(character),
  );
}
