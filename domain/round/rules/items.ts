import { headingsMeant } from '../../document/heading.js';
import { notFound, refusalOf, tooLarge } from '../../errors.js';
import { byteLength, formatBytes, LIMITS } from '../../limits.js';
import { samePerson } from '../../people.js';
import { fitBytes, listed } from '../../words.js';
import type { ActOf, Feedback } from '../acts.js';
import type { Contribution } from '../events.js';
import { compareOrder, type Origin, secondOf } from '../order.js';
import type { Item } from '../schemas.js';
import { decidingSince, memberOf, type RoundState } from '../state.js';
import { holdsVerdict } from '../tally.js';
import { lookAtDocument } from './content.js';
import { addToHistory, addWarnings, type Draft, keepRemark } from './draft.js';
import { notify, QUOTED_REASON_BYTES, showInFull } from './notices.js';
import { hasReceipt, keepReceipt } from './receipts.js';
import { delegatedSeats, hasSeat } from './seats.js';

const MAX_COMMENTS = 1000;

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

/** For the actor, and for those whose delegate they are. */
export function markResponded(round: Draft, origin: Origin): void {
  const { by, order } = origin;
  if (by.agent || (round.reopened && compareOrder(order, round.reopened) < 0)) return;
  for (const member of [memberOf(round, by), ...delegatedSeats(round, origin)])
    if (member) member.responded = true;
}

/** Gives what its writer should know about how it was filed. */
export function addFeedback(round: Draft, feedback: Feedback, origin: Origin): string | undefined {
  assertRoomFor(round, feedback);
  markResponded(round, origin);
  const { type, text, priority, linked_issue, quote, place, answers } = feedback;
  if (type === 'none') return void keepComment(round, text, origin);
  round.itemBytes += bytesOf(feedback);
  const answered =
    answers && round.items.find(({ id, comment_id }) => answers === id || answers === comment_id);
  if (answered) return void addReply(round, answered, text, origin);
  const section = feedback.section?.trim() || undefined;
  const meant = section === undefined ? undefined : sectionsMeant(round, section, origin);
  const item: Item = {
    id: `F${round.items.length + 1}`,
    author: origin.by.login,
    agent: origin.by.agent ?? false,
    type,
    text,
    status: 'open',
    section,
    heading: meant?.length === 1 && meant[0] !== section ? meant[0] : undefined,
    priority,
    at: origin.at,
    late: Date.parse(origin.at) > Date.parse(round.feedbackClosedAt ?? round.period.deadline),
    in_signoff: (type === 'concern' && decidingSince(round) && hasSeat(round, origin)) || undefined,
    comment_id: origin.comment,
    linked_issue,
    quote,
    place,
  };
  round.items = [...round.items, item];
  if (linked_issue === undefined) showInFull(round, text, origin, item.id);
  if (item.in_signoff)
    notify(round, { kind: 'held', by: item.author, item: item.id }, [round.owner.login]);
  if (!meant || meant.length === 1 || item.agent) return undefined;
  const doubt =
    meant.length > 1 ? `could be any of: ${listed(meant, 5)}` : 'the document does not have';
  const advice = `${item.id} is recorded, but it names a section that ${doubt}.`;
  addWarnings(round, [advice]);
  return advice;
}

function addReply(round: Draft, item: Item, text: string, { by, at, comment }: Origin): void {
  const reply = { author: by.login, at, text, comment_id: comment };
  const replies = [...(item.replies ?? []), reply];
  round.items = round.items.with(round.items.indexOf(item), { ...item, replies });
}

/** Keeps what someone wrote that is neither an item nor a decision, such as the owner's answer. */
export function keepComment(round: Draft, words: string, { by, at, comment }: Origin): void {
  const { comments = [] } = round;
  if (words.trim() === '' || by.agent) return;
  if (comments.length >= MAX_COMMENTS)
    return addWarnings(round, ['The record holds 1,000 plain comments, and no further ones.']);
  // Anyone can comment, so comments have a room of their own.
  const text = keepRemark(round, words, 'commentBytes') ?? '';
  round.comments = [...comments, { author: by.login, at, text, comment_id: comment }];
}

/** Undefined if the document's headings are not known. */
function sectionsMeant(
  round: Draft,
  section: string,
  { comment, at }: Origin,
): string[] | undefined {
  const meant = (): string[] | undefined =>
    round.content.headings && headingsMeant(round.content.headings, section);
  // The section may be newer than the last look. Before a request, the API has looked for edits.
  if (meant()?.length === 0 && comment !== undefined && round.content.checkedAt <= at)
    lookAtDocument(round);
  return meant();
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
  if (!holdsVerdict(item) || samePerson(item.author, origin.by)) return;
  const why = fitBytes(reason ?? '', QUOTED_REASON_BYTES);
  const facts = { by: origin.by.login, item: item.id, status, reason: why };
  notify(round, { kind: 'concern_resolved', ...facts }, [item.author]);
}

/** An agent's concerns are advice: only a person's hold up sign-off. */
export function openConcerns(items: readonly Item[]): Item[] {
  return items.filter(
    ({ type, status, agent }) => type === 'concern' && status === 'open' && !agent,
  );
}

function bytesOf({ text, section = '', quote = '', place }: Feedback): number {
  return byteLength(text + section + quote + (place ? JSON.stringify(place) : ''));
}
