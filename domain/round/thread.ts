import type { Item } from './schemas.js';

export type Remark = Pick<Item, 'author' | 'at' | 'text' | 'comment_id'>;

/** An item and its replies, oldest first. An item that an agent raised is left out. */
export function threadOf(item: Item): Remark[] {
  return [...(item.agent ? [] : [item]), ...(item.replies ?? [])];
}
