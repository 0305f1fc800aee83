import type { Command } from '../../domain/round/acts.js';
import type { RoundComment } from '../../domain/round/events.js';
import type { Delivery } from '../../domain/round/outbox.js';
import type { Receipt, RoundState, VenueAddress } from '../../domain/round/state.js';
import type { Saved } from '../../workflows/round/live-round.js';
import type { RoundComment as OldComment } from './domain/comments.js';
import { fieldsAreBehind } from './domain/content.js';
import { lastCommentId, type RoundState as OldRound, secondOf } from './domain/state.js';

/** What the old workflow was in the middle of. */
export interface Unfinished {
  /** Requests that were remembered, and not yet carried out. */
  requests: string[];
  /** A comment with the commands that were not yet carried out. */
  comment?: OldComment;
}

/** A round of 0.1.0 to 0.3.0, as today's workflow takes it. */
export function convert(old: OldRound, unfinished: Unfinished = { requests: [] }): Saved {
  const { pending, comments, items } = old;
  const halfTaken = unfinished.comment ? [unfinished.comment] : [];
  return {
    round: roundOf(old, unfinished),
    outbox: outboxOf(old),
    cursor: { ...comments, linked: items.flatMap(({ linked_issue }) => linked_issue ?? []) },
    carried: [...halfTaken, ...pending.comments].map(commentOf),
  };
}

function roundOf(old: OldRound, unfinished: Unfinished): RoundState {
  const { issue, replaces, pending, comments, lastCommentSecond, requests, ...rest } = old;
  const { actCount, writtenFields, ...same } = rest;
  // Jobs' warnings go with the jobs. Those whose fault lasts come back.
  const isLasting = (topic: string): boolean => /^(note:|document$|fields$|issue$)/.test(topic);
  return {
    ...same,
    owner: { login: old.owner },
    openedBy: { login: old.openedBy },
    venue: issue && { kind: 'issue', ...issue },
    replaces: replacedVenue(old),
    settings: {
      ...old.settings,
      channels: old.settings.channels.map((channel) => (channel === 'issue' ? 'venue' : channel)),
      mentionsPerComment: 50,
      hashVersion: 1,
    },
    members: old.members.map((member) => ({
      ...member,
      ballots: member.ballots.map((ballot) => ({ ...ballot, comment: ballot.comment?.toString() })),
    })),
    awaitedAgents: pending.agents,
    awaitedSections: pending.sections,
    history: old.history.map((entry) => ({ ...entry, kind: 'text' })),
    warnings: Object.fromEntries(
      Object.entries(old.warnings).filter(([topic]) => isLasting(topic)),
    ),
    receipts: requests
      .filter(([id]) => !unfinished.requests.includes(id))
      .map(([id, until]): Receipt => [id, until, old.number]),
    latest: [lastCommentSecond ?? 0, lastCommentId(old), actCount],
    // People may have spoken while the service was down.
    readings: { asked: old.stage === 'opening' ? 0 : 1, answered: 0 },
  };
}

/** Every message keeps its key, so one that went out just before the upgrade is found, not repeated. */
function outboxOf(old: OldRound): Delivery[] {
  if (old.stage === 'opening') return [];
  const { pending, issue } = old;
  const outbox: Delivery[] = [];
  for (const channel of old.settings.channels) {
    for (const notice of pending.notices[channel]) {
      outbox.push({ kind: 'notify', channel: channel === 'issue' ? 'venue' : channel, notice });
    }
  }
  if (fieldsAreBehind(old)) outbox.push({ kind: 'write_fields' });
  if (!issue) return outbox;
  // An edit that was under way has left no trace, and one that changes nothing is not made.
  outbox.push({ kind: 'show' });
  if (pending.reopenIssue) outbox.push({ kind: 'reopen_venue' });
  if (pending.assignees.length > 0) outbox.push({ kind: 'assign', logins: pending.assignees });
  const venue = replacedVenue(old);
  return venue ? [...outbox, { kind: 'retire_venue', venue }] : outbox;
}

/** Only its number was kept, and only that is needed to close it. */
function replacedVenue({ replaces }: OldRound): VenueAddress | undefined {
  return replaces === undefined ? undefined : { kind: 'issue', number: replaces, url: '' };
}

function commentOf({ id, author, agent, at, altered, commands, text }: OldComment): RoundComment {
  return {
    comment: String(id),
    by: { login: author, agent },
    at,
    order: [secondOf(at), id, 0],
    altered,
    // Only `reuse` has changed its form, and no comment can hold that.
    commands: commands as Command[],
    text,
  };
}
