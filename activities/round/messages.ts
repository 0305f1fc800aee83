import { hasCode, messageOf } from '../../domain/errors.js';
import type { Brief } from '../../domain/round/brief.js';
import type { VenueAddress } from '../../domain/round/state.js';
import { plainMessageFor } from '../../domain/round/templates/messages.js';
import { channelsOf, type InRepository, type RoundContext } from './context.js';
import { issueVenue } from './issue-venue.js';
import type { VenueWrite } from './venue.js';

/** How a delivery ended. One that is worth another try throws instead. */
export type Delivered = { warnings: string[] } | { refusal: string } | { isVenueGone: true };

export function writeToVenue(
  context: RoundContext,
  round: Brief,
  venue: VenueAddress,
  effect: VenueWrite,
): Promise<Delivered> {
  return deliver(context, effect, () =>
    issueVenue(context.requireForge(), venue).write(round, effect),
  );
}

export async function postReply(
  context: RoundContext,
  issue: number,
  key: string,
  body: string,
  _in: InRepository,
): Promise<void> {
  await context.requireForge().comment(issue, key, body);
}

/** Does nothing: the wait for its turn on the paced queue is what a store on the forge asks for. */
export async function grantWrite(): Promise<void> {}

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
  // A reminder may have waited in a queue, or for a worker, until past its deadline.
  if (isReminder && Date.now() >= Date.parse(effect.notice.deadline)) return { warnings: [] };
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
