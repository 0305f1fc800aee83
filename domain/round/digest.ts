import { numberedKey } from '../document/heading.js';
import { distinctPeople, samePerson } from '../people.js';
import { openConcerns } from './rules/items.js';
import type { Digest, Item, Stakeholder } from './schemas.js';

export interface SectionItems {
  /** As its first item names it; null for the items that name no section. */
  section: string | null;
  items: Item[];
}

/** In the order of first mention, with the items that name no section last. */
export function itemsBySection(items: readonly Item[]): SectionItems[] {
  const groups = new Map<string | null, SectionItems>();
  for (const item of items) {
    const key = item.section === undefined ? null : numberedKey(item.heading ?? item.section);
    if (!groups.has(key)) groups.set(key, { section: nameOf(item), items: [] });
    groups.get(key)?.items.push(item);
  }
  return [...groups.values()].sort((a, b) => +(a.section === null) - +(b.section === null));
}

/** A number alone tells a reader nothing. */
function nameOf({ section, heading = section }: Item): string | null {
  return (/\p{L}/u.test(section ?? '') ? section : heading) ?? null;
}

export function digestOf(
  stakeholders: readonly Pick<Stakeholder, 'login' | 'responded'>[],
  items: readonly Item[],
): Digest {
  const groups = itemsBySection(items);
  return {
    responded: stakeholders.filter(({ responded }) => responded).map(({ login }) => login),
    missing: stakeholders.filter(({ responded }) => !responded).map(({ login }) => login),
    sections: groups.map(({ section, items }) => ({ section, items: items.map(({ id }) => id) })),
    conflicts: groups.flatMap(conflictIn),
  };
}

/** One person's open concern, against another's open concern or suggestion. */
function conflictIn({ section, items }: SectionItems): Digest['conflicts'] {
  const concerns = openConcerns(items);
  if (section === null || concerns.length === 0) return [];
  const open = items.filter(
    ({ type, status, agent }) =>
      (type === 'concern' || type === 'suggestion') && status === 'open' && !agent,
  );
  const contested = open.filter((item) =>
    (item.type === 'concern' ? open : concerns).some(
      (other) => mayMeet(item, other) && !samePerson(item.author, other.author),
    ),
  );
  if (contested.length === 0) return [];
  const authors = distinctPeople(contested.map(({ author }) => author));
  return [{ section, items: contested.map(({ id }) => id), authors }];
}

/** An item without a quote is about its whole section. */
function mayMeet(a: Item, b: Item): boolean {
  if (a.place && b.place && a.place.path !== b.place.path) return false;
  if (!a.quote || !b.quote) return true;
  // Words that stand in several places are told apart by what is around them.
  if (a.around?.repeated || b.around?.repeated)
    return a.around?.before === b.around?.before || a.around?.after === b.around?.after;
  return a.quote.includes(b.quote) || b.quote.includes(a.quote);
}
