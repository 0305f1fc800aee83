function pairsIn(text: string): Set<string> {
  const letters = text.toLowerCase();
  return new Set([...letters].map((_letter, index) => letters.slice(index, index + 2)));
}

/** The names that share at least that part of their letter pairs with a mistyped one, nearest first. */
export function nearest<Item>(
  typed: string,
  items: Item[],
  nameOf: (item: Item) => string,
  least = 0,
): Item[] {
  const wanted = pairsIn(typed);
  return items
    .map((item) => {
      const pairs = [...pairsIn(nameOf(item))];
      const shared = pairs.filter((pair) => wanted.has(pair)).length;
      return { item, likeness: (2 * shared) / (pairs.length + wanted.size) };
    })
    .filter(({ likeness }) => likeness >= least)
    .sort((one, other) => other.likeness - one.likeness)
    .map(({ item }) => item);
}
