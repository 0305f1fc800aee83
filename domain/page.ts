import { z } from 'zod';
import { badRequest } from './errors.js';

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(500).default(100),
  cursor: z.string().optional().describe('The `next` of the page before.'),
});

export type PageQuery = z.infer<typeof pageQuerySchema>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export function pageSchema<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export function cursorAt(key: string): string {
  return Buffer.from(key).toString('base64url');
}

function keyAt(cursor: string, form = /^/): string {
  const key = Buffer.from(cursor, 'base64url').toString();
  if (cursorAt(key) === cursor && form.test(key)) return key;
  throw badRequest('invalid_cursor', 'That is no cursor. Give the `next` of the page before.');
}

/** For a list in order of relevance, which has no lasting key. */
export function offsetAt(cursor = ''): number {
  return Number(keyAt(cursor, /^\d{0,9}$/));
}

/** Pages by a unique sort key, so that an insertion between two requests repeats no row. */
export function pageOf<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  { limit, cursor }: PageQuery,
): Page<Item> {
  const after = keyAt(cursor ?? '');
  const remaining = items
    .map((item) => ({ item, key: keyOf(item) }))
    .filter(({ key }) => key > after)
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const last = remaining.length > limit ? remaining[limit - 1] : undefined;
  return {
    items: remaining.slice(0, limit).map(({ item }) => item),
    next: last ? cursorAt(last.key) : null,
  };
}
