const STOP_WORDS = new Set(
  `a an and any are as at be been by can for from has have her his i if in into is it its me must
   my no not of on or our shall should so system than that the their them then they this to user
   was we when will with flow feature`.split(/\s+/),
);

function stem(word: string): string {
  const bare = word.replace(/ies$/, 'y').replace(/(?<=...)(ations?|ments?|ing|ed|(?<!s)s)$/, '');
  return bare.replace(/(?<=...)e$/, '').replace(/(?<=..)(.)\1$/, '$1');
}

/** The words that carry a text's meaning, cut so that "books" and "booking" agree. */
export function keywordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
  return new Set(words.filter((word) => !STOP_WORDS.has(word)).map(stem));
}

export function sameWords(one: string, other: string): boolean {
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
  return bare(one) === bare(other);
}

/** How much of the shorter text the longer one repeats, from 0 to 1. */
export function likeness(one: Set<string>, other: Set<string>): number {
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared === 0 ? 0 : shared / Math.min(one.size, other.size);
}

/** A word that more items than this use points to none of them. */
const TOO_COMMON = 50;

/** Finds the item that a text is about. A word counts for less the more items use it. */
export class Matcher<Item> {
  private readonly users = new Map<string, Item[]>();

  constructor(items: readonly Item[], textOf: (item: Item) => string) {
    for (const item of items) {
      for (const word of keywordsOf(textOf(item))) {
        const users = this.users.get(word) ?? [];
        users.push(item);
        this.users.set(word, users);
      }
    }
  }

  /** Undefined on a tie, or below `minimum`, where a word of one item alone scores 1. */
  best(text: string, minimum: number): Item | undefined {
    const scores = new Map<Item, number>();
    for (const word of keywordsOf(text)) {
      const users = this.users.get(word) ?? [];
      if (users.length > TOO_COMMON) continue;
      for (const item of users) scores.set(item, (scores.get(item) ?? 0) + 1 / users.length);
    }
    const [first, second] = [...scores].sort((a, b) => b[1] - a[1]);
    return first && first[1] >= minimum && first[1] !== second?.[1] ? first[0] : undefined;
  }
}

export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

export function uniqueTexts(texts: readonly string[]): string[] {
  return uniqueBy(texts, (text) => text.toLowerCase());
}
