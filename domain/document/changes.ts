export interface SectionHash {
  heading: string;
  hash: string;
}

/** The headings of the sections that were edited, added or removed; else of those that moved. */
export function changedSections(
  before: readonly SectionHash[],
  after: readonly SectionHash[],
): string[] {
  const earlier = new Map(before.map(({ heading, hash }) => [heading, hash]));
  const later = new Set(after.map(({ heading }) => heading));
  const changed = [
    ...after.filter(({ heading, hash }) => earlier.get(heading) !== hash),
    ...before.filter(({ heading }) => !later.has(heading)),
  ];
  const moved = after.filter(({ heading }, index) => before[index]?.heading !== heading);
  return (changed.length > 0 ? changed : moved).map(({ heading }) => heading);
}
