import { notFound, refusalOf, tooLarge } from '../../errors.js';
import { byteLength, formatBytes, LIMITS } from '../../limits.js';
import type { ActOf, Feedback } from '../acts.js';
import type { Contribution } from '../events.js';
import { compareOrder, type Origin, secondOf } from '../order.js';
import type { Item } from '../schemas.js';
import { memberOf, type RoundState } from '../state.js';
import { addToHistory, addWarnings, type Draft, keepRemark } from './draft.js';
import { hasReceipt, keepReceipt } from './receipts.js';

function assertRoomFor(round: RoundState, feedback: Feedback): void {
  if (feedback.type === 'none') return;
  const { roundItems, roundItemBytes } = LIMITS;
  const full = (held: string, limit: number): Error => {
    const detail = `A round holds ${held} at most, and this one has no room for this item. It still takes decisions and the owner's commands.`;
    return tooLarge('limit_exceeded', detail, { limit });
  };
  if (round.items.length >= roundItems) throw full('2,000 items', roundItems);
  if (round.itemBytes + bytesOf(feedback) > roundItemBytes) {
    throw full(`${formatBytes(roundItemBytes)} of item text`, roundItemBytes);
  }
}

export function markResponded(round: Draft, { by, order }: Origin): void {
  const member = memberOf(round, by);
  if (!member || by.agent || (round.reopened && compareOrder(order, round.reopened) < 0)) return;
  member.responded = true;
}

export function addFeedback(round: Draft, feedback: Feedback, origin: Origin): void {
  assertRoomFor(round, feedback);
  markResponded(round, origin);
  const { type, text, section, priority, linked_issue } = feedback;
  if (type === 'none') return;
  round.itemBytes += bytesOf(feedback);
  const item: Item = {
    id: `F${round.items.length + 1}`,
    author: origin.by.login,
    agent: origin.by.agent ?? false,
    type,
    text,
    status: 'open',
    section: section?.trim() || undefined,
    priority,
    at: origin.at,
    late: Date.parse(origin.at) > Date.parse(round.feedbackClosedAt ?? round.period.deadline),
    linked_issue,
  };
  round.items = [...round.items, item];
}

/** There is no comment to answer, so a refusal becomes a warning. */
export function takeContribution(round: Draft, { id, by, at, feedback }: Contribution): void {
  if (hasReceipt(round, id)) return;
  keepReceipt(round, id);
  const origin: Origin = { by, at, order: [secondOf(at), 0, 0] };
  const refusal = refusalOf(() => addFeedback(round, feedback, origin));
  if (refusal) addWarnings(round, [`Feedback from ${by.login} was left out. ${refusal.message}`]);
}

export function itemNamed(round: RoundState, id: string): Item {
  const item = round.items[Number(/^F?(\d+)$/i.exec(id)?.[1]) - 1];
  if (item) return item;
  const known = round.items.length > 0 ? `Its items are F1 to F${round.items.length}.` : '';
  throw notFound('item_not_found', `This round has no item ${id.slice(0, 20)}. ${known}`.trim());
}

export function resolveItem(round: Draft, act: ActOf<'resolve'>, origin: Origin): void {
  const item = itemNamed(round, act.item);
  if (item.status === act.status && item.reason === (act.reason?.trim() || undefined)) return;
  const [status, reason] = [act.status, keepRemark(round, act.reason)];
  const resolved = { ...item, status, resolved_by: origin.by.login, reason };
  round.items = round.items.with(round.items.indexOf(item), resolved);
  addToHistory(round, origin, { kind: 'resolved', item: item.id, status, reason });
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
