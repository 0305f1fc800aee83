import { hasCode, messageOf } from '../../domain/errors.js';
import type { IssueChange } from '../../domain/forge.js';
import type { Brief } from '../../domain/round/brief.js';
import type { Notice } from '../../domain/round/effects.js';
import type { VenueAddress } from '../../domain/round/state.js';
import { plainMessageFor } from '../../domain/round/templates/messages.js';
import { channelsOf, type ContextOf, type RoundContext } from './context.js';
import { issueVenue, type OpenedVenue, openIssue } from './issue-venue.js';
import type { VenueWrite } from './venue.js';

/** How a delivery ended. One that is worth another try throws instead. */
export type Delivered = { warnings: string[] } | { refusal: string } | { isVenueGone: true };

/** These run on the queue that the Temporal server paces. */
export interface ForgeWrites {
  openVenue(round: Brief): Promise<OpenedVenue>;
  writeToVenue(round: Brief, venue: VenueAddress, effect: VenueWrite): Promise<Delivered>;
  postReply(issue: number, key: string, body: string, where?: IssueChange): Promise<void>;
  /** Does nothing: the wait for its turn is what a store on the forge asks for. */
  grantWrite(): Promise<void>;
}

export function forgeWrites(contextOf: ContextOf): ForgeWrites {
  return {
    openVenue: async (round) => openIssue(contextOf(round).requireForge(), round),
    async writeToVenue(round, venue, effect) {
      const context = contextOf(round);
      const write = (): Promise<string[]> =>
        issueVenue(context.requireForge(), venue).write(round, effect);
      return deliver(context, effect, write);
    },
    async postReply(issue, key, body, where) {
      await contextOf({ ...where })
        .requireForge()
        .comment(issue, key, body);
    },
    grantWrite: async () => undefined,
  };
}

export type Message = Extract<VenueWrite, { kind: 'notify' }>;

/** Sends a notice through Slack or e-mail. */
export function sendMessage(
  context: RoundContext,
  round: Brief,
  message: Message,
): Promise<Delivered> {
  const { channel, notice } = message;
  const notifier = context.notifiers.find((candidate) => candidate.channel === channel);
  const link = linkTo(round, context.publicUrl);
  const words = { key: notice.key, to: notice.to, ...plainMessageFor(round, notice), link };
  return deliver(context, message, async () => (await notifier?.send(words))?.warnings ?? []);
}

async function deliver(
  context: RoundContext,
  effect: VenueWrite,
  send: () => Promise<string[]>,
): Promise<Delivered> {
  const isReminder = effect.kind === 'notify' && effect.notice.kind === 'reminder';
  if (isReminder && isPastDeadline(effect.notice)) return { warnings: [] };
  try {
    const warnings = await send();
    // It is counted once, however many channels carry it.
    if (isReminder && effect.channel === channelsOf(context)[0]) context.metrics.reminders.inc();
    return { warnings };
  } catch (error) {
    if (hasCode(error, 'issue_gone')) return { isVenueGone: true };
    const isFinal = hasCode(error, 'notification_refused') || context.forge?.refusesContent(error);
    if (!isFinal) throw error;
    return { refusal: context.redact(messageOf(error)) };
  }
}

function linkTo(round: Brief, publicUrl?: string): { label: string; url: string } | undefined {
  if (round.issue) return { label: `Review issue #${round.issue.number}`, url: round.issue.url };
  if (publicUrl === undefined) return undefined;
  return { label: 'Open the round', url: `${publicUrl}/rounds/${round.permanent_id}` };
}

/** A reminder may have waited that long in a queue, or for a worker. */
function isPastDeadline({ deadline }: Notice): boolean {
  return Date.now() >= Date.parse(deadline);
}
