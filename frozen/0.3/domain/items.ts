import { notFound, tooLarge } from '../../../domain/errors.js';
import { byteLength, formatBytes, LIMITS } from './limits.js';
import { keepRemark } from './remarks.js';
import type { Item } from './shapes.js';
import { memberNamed, type Origin, type RoundState } from './state.js';
import type { ItemType, Resolution } from './vocabulary.js';

export type Feedback = Pick<Item, 'text' | 'section' | 'priority' | 'linked_issue'> & {
  type: ItemType | 'none';
};

export function assertRoomFor(state: RoundState, feedback: Feedback): void {
  if (feedback.type === 'none') return;
  const { roundItems, roundItemBytes } = LIMITS;
  const full = (held: string, limit: number): Error =>
    tooLarge(
      'limit_exceeded',
      `A round holds ${held} at most, and this one has no room for this item. It still takes decisions and the owner's commands.`,
      { limit },
    );
  if (state.items.length >= roundItems) throw full('2,000 items', roundItems);
  if (state.itemBytes + bytesOf(feedback) > roundItemBytes) {
    throw full(`${formatBytes(roundItemBytes)} of item text`, roundItemBytes);
  }
}

export function markResponded(state: RoundState, { author, agent }: Origin): void {
  const member = memberNamed(state, author);
  if (!member || member.responded || agent) return;
  member.responded = true;
  state.pending.issueEdit = true;
}

export function addFeedback(state: RoundState, feedback: Feedback, origin: Origin): void {
  assertRoomFor(state, feedback);
  markResponded(state, origin);
  const { type, text, section, priority, linked_issue } = feedback;
  if (type === 'none') return;
  state.itemBytes += bytesOf(feedback);
  state.items.push({
    id: `F${state.items.length + 1}`,
    author: origin.author,
    agent: origin.agent ?? false,
    type,
    text,
    status: 'open',
    section: section?.trim() || undefined,
    priority,
    at: origin.at,
    late: Date.parse(origin.at) > Date.parse(state.feedbackClosedAt ?? state.period.deadline),
    linked_issue,
  });
  state.pending.issueEdit = true;
}

export function itemNamed(state: RoundState, id: string): Item {
  const item = state.items[Number(/^F?(\d+)$/i.exec(id)?.[1]) - 1];
  if (item) return item;
  const known = state.items.length > 0 ? `Its items are F1 to F${state.items.length}.` : '';
  throw notFound('item_not_found', `This round has no item ${id.slice(0, 20)}. ${known}`.trim());
}

export function resolveItem(
  state: RoundState,
  { item, status, reason }: { item: string; status: Resolution; reason?: string },
  { author }: Origin,
): void {
  const resolved = itemNamed(state, item);
  resolved.status = status;
  resolved.resolved_by = author;
  resolved.reason = keepRemark(state, reason);
  state.pending.issueEdit = true;
}

/** An agent's concerns are advice: only a person's hold up sign-off. */
export function openConcerns(items: readonly Item[]): Item[] {
  return items.filter(
    ({ type, status, agent }) => type === 'concern' && status === 'open' && !agent,
  );
}

function bytesOf({ text, section = '' }: Feedback): number {
  return byteLength(text) + byteLength(section);
}
