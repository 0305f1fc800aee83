import type { Notice, NoticeFacts } from '../effects.js';
import type { Draft } from './draft.js';

const VENUE_ONLY: Notice['kind'][] = ['reply', 'issue_reopened', 'revised', 'proposals'];

export function notify(round: Draft, facts: NoticeFacts, to: string[], name?: string): void {
  const { uid, stage, period, settings } = round;
  round.noticeCount += 1;
  const key = `${uid}-${name ?? round.noticeCount}`;
  const moment = { stage, deadline: period.deadline, deadlineShown: period.shown };
  for (const channel of settings.channels) {
    if (channel !== 'venue' && VENUE_ONLY.includes(facts.kind)) continue;
    const room = (channel === 'venue' && settings.mentionsPerComment) || Infinity;
    const notices: Notice[] = [{ ...facts, ...moment, key, to: to.slice(0, room) }];
    for (let from = room; from < to.length; from += room) {
      const more = to.slice(from, from + room);
      notices.push({ kind: 'more_mentions', ...moment, key: `${key}.${from}`, to: more });
    }
    for (const notice of notices) round.effects.push({ kind: 'notify', channel, notice });
  }
}

/** A comment gets one reply at most, since the reply is named after it. */
export function replyTo(round: Draft, comment: string, author: string, text: string): void {
  notify(round, { kind: 'reply', author, text }, [], `reply-${comment}`);
}
