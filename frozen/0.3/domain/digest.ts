import { headingKey } from './heading.js';
import type { Item } from './shapes.js';

export interface SectionItems {
  /** As its first item spells it; null for the items that name no section. */
  section: string | null;
  items: Item[];
}

/** In the order of first mention, with the items that name no section last. */
export function itemsBySection(items: readonly Item[]): SectionItems[] {
  const named = new Map<string, SectionItems>();
  const general: Item[] = [];
  for (const item of items) {
    if (item.section === undefined) {
      general.push(item);
      continue;
    }
    const key = headingKey(item.section);
    const group = named.get(key) ?? { section: item.section, items: [] };
    group.items.push(item);
    named.set(key, group);
  }
  return [...named.values(), ...(general.length > 0 ? [{ section: null, items: general }] : [])];
}
