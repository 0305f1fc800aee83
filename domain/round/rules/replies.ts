import { distinctPeople, samePerson } from '../../people.js';
import type { Origin } from '../order.js';
import type { Item } from '../schemas.js';
import { threadOf } from '../thread.js';
import type { Draft } from './draft.js';
import { notify } from './notices.js';

/** Adds to an item's thread, and tells the others in it. */
export function addReply(round: Draft, item: Item, text: string, origin: Origin): void {
  const { by, at, comment } = origin;
  const earlier = item.replies ?? [];
  const replies = [...earlier, { author: by.login, at, text, comment_id: comment }];
  round.items = round.items.with(round.items.indexOf(item), { ...item, replies });
  // Two bots that answer each other never stop.
  if (by.agent) return;

  const thread = threadOf(item);
  const others = distinctPeople(thread.map(({ author }) => author)).filter(
    (login) => !samePerson(login, by),
  );
  const isOnVenue = comment !== undefined;
  // The forge itself tells those who have written there of a new comment.
  const toMention = others.filter(
    (login) => !isOnVenue || !thread.some((one) => one.comment_id && samePerson(one.author, login)),
  );
  const facts = { author: by.login, item: item.id, reply: earlier.length, isOnVenue };
  for (const channel of round.settings.channels) {
    const to = channel === 'venue' ? toMention : others;
    if (to.length > 0 || (channel === 'venue' && !isOnVenue))
      notify(round, { kind: 'replied', ...facts }, to, { channels: [channel] });
  }
}
