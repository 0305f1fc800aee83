import { addWarnings, type RoundState } from './state.js';

export type Channel = 'issue' | 'slack' | 'email';

export type NoticeFacts =
  | { kind: 'opened' | 'reopened' | 'extended' | 'reminder' | 'invited' | 'signoff_requested' }
  | { kind: 'feedback_closed' | 'closed' | 'issue_reopened' | 'more_mentions' }
  | { kind: 'proposals'; numbers: number[] }
  | { kind: 'revised'; version: string; section: string }
  | { kind: 'blocked'; by: string; reason: string }
  | { kind: 'stale'; signers: { login: string; changed: string[] }[] }
  | { kind: 'no_quorum'; reason: string }
  | { kind: 'reply'; author: string; text: string };

/** Something to tell people. It keeps the stage and deadline of its moment, as it may wait. */
export type Notice = NoticeFacts & {
  key: string;
  to: string[];
  stage: RoundState['stage'];
  deadline: string;
  deadlineShown: string;
};

/** GitHub notifies about this many people per comment. */
const MENTIONS_PER_COMMENT = 50;
const MAX_WAITING = 100;
const ISSUE_ONLY: Notice['kind'][] = ['reply', 'issue_reopened', 'revised', 'proposals'];

export function notify(state: RoundState, facts: NoticeFacts, to: string[], name?: string): void {
  state.noticeCount += 1;
  const notice: Notice = {
    ...facts,
    key: `${state.uid}-${name ?? state.noticeCount}`,
    to,
    stage: state.stage,
    deadline: state.period.deadline,
    deadlineShown: state.period.shown,
  };
  for (const channel of state.settings.channels) {
    if (channel === 'issue') enqueue(state, channel, asComments(notice));
    else if (!ISSUE_ONLY.includes(notice.kind)) enqueue(state, channel, [notice]);
  }
}

/** A comment gets one reply at most, since the reply is named after it. */
export function replyTo(
  state: RoundState,
  comment: { id: number; author: string },
  text: string,
): void {
  notify(state, { kind: 'reply', author: comment.author, text }, [], `reply-${comment.id}`);
}

/** Reminders that still wait are about a deadline that no longer holds. */
export function dropReminders(state: RoundState): void {
  for (const channel of state.settings.channels) {
    const waiting = state.pending.notices[channel];
    const dropped = waiting.filter(({ kind }) => kind === 'reminder').map(({ key }) => key);
    state.pending.notices[channel] = waiting.filter(
      (notice) => !dropped.some((key) => notice.key === key || notice.key.startsWith(`${key}.`)),
    );
  }
}

export function settleNotice(state: RoundState, channel: Channel, { key }: Notice): void {
  const { notices } = state.pending;
  notices[channel] = notices[channel].filter((notice) => notice.key !== key);
}

function asComments(notice: Notice): Notice[] {
  const { key, to, stage, deadline, deadlineShown } = notice;
  const comments = [{ ...notice, to: to.slice(0, MENTIONS_PER_COMMENT) }];
  for (let from = MENTIONS_PER_COMMENT; from < to.length; from += MENTIONS_PER_COMMENT) {
    comments.push({
      kind: 'more_mentions',
      key: `${key}.${from}`,
      to: to.slice(from, from + MENTIONS_PER_COMMENT),
      stage,
      deadline,
      deadlineShown,
    });
  }
  return comments;
}

function enqueue(state: RoundState, channel: Channel, notices: Notice[]): void {
  const waiting = state.pending.notices[channel];
  waiting.push(...notices);
  while (waiting.length > MAX_WAITING) {
    const lastReply = waiting.findLastIndex(({ kind }) => kind === 'reply');
    waiting.splice(Math.max(lastReply, 0), 1);
    addWarnings(state, [`Over ${MAX_WAITING} messages waited (${channel}), so some were dropped.`]);
  }
}
