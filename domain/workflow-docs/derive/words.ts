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

/** How much of the shorter text the longer one repeats, from 0 to 1. */
export function likeness(one: Set<string>, other: Set<string>): number {
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared === 0 ? 0 : shared / Math.min(one.size, other.size);
}
