/** A full name is written with spaces, and a login made from it with one of the others. */
const SEPARATORS = [' ', '-', '.', '_'];

/**
 * Whom a mention names. `@Ann Lee books it` may mean "Ann Lee books", "Ann Lee" or "Ann", so the
 * longest name that someone is known by wins.
 */
export function fullName(
  first: string,
  nextWords: string[],
  isKnown: (name: string) => boolean,
): string {
  for (let count = nextWords.length; count > 0; count -= 1) {
    const words = [first, ...nextWords.slice(0, count)];
    const name = SEPARATORS.map((separator) => words.join(separator)).find(isKnown);
    if (name) return name;
  }
  return first;
}
