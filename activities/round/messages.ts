import { hasCode, messageOf } from '../../domain/errors.js';
import type { IssueChange } from '../../domain/forge.js';
import type { Brief } from '../../domain/round/brief.js';
import { plainMessageFor } from '../../domain/round/templates/messages.js';
import type { RoundContext } from './context.js';
import { issueVenue } from './issue-venue.js';
import type { VenueWrite } from './venue.js';

/** How a delivery ended. One that is worth another try throws instead. */
export type Delivered = { warnings: string[] } | { refusal: string } | { isVenueGone: true };

/** To the venue, Slack or e-mail. */
export async function deliver(
  context: RoundContext,
  round: Brief,
  effect: VenueWrite,
): Promise<Delivered> {
  const isReminder = effect.kind === 'notify' && effect.notice.kind === 'reminder';
  // A reminder may have waited in a queue, or for a worker, until past its deadline.
  if (isReminder && Date.now() >= Date.parse(effect.notice.deadline)) return { warnings: [] };
  try {
    const warnings = await send(context, round, effect);
    // It is counted once, however many channels carry it.
    const isCounted = isReminder && effect.channel === context.channels[0];
    if (isCounted) context.metrics.reminders.inc();
    return { warnings };
  } catch (error) {
    if (hasCode(error, 'issue_gone')) return { isVenueGone: true };
    const isFinal = hasCode(error, 'notification_refused') || context.forge?.refusesContent(error);
    if (!isFinal) throw error;
    return { refusal: context.redact(messageOf(error)) };
  }
}

/** `followIssue` of 0.3.0 may have left one waiting, so the first three arguments stay as they are. */
export async function postReply(
  context: RoundContext,
  ...[issue, key, body]: [issue: number, key: string, body: string, where?: IssueChange]
): Promise<void> {
  await context.requireForge().comment(issue, key, body);
}

/** Does nothing: the wait for its turn on the paced queue is what a store on the forge asks for. */
export async function grantWrite(): Promise<void> {}

async function send(context: RoundContext, round: Brief, effect: VenueWrite): Promise<string[]> {
  if (effect.kind !== 'notify' || effect.channel === 'venue') {
    return round.venue ? issueVenue(context.requireForge(), round.venue).write(round, effect) : [];
  }
  const { channel, notice } = effect;
  const notifier = context.notifiers.find((candidate) => candidate.channel === channel);
  const link = linkTo(round, context.publicUrl);
  const words = { key: notice.key, to: notice.to, ...plainMessageFor(round, notice), link };
  return (await notifier?.send(words))?.warnings ?? [];
}

function linkTo(round: Brief, publicUrl?: string): { label: string; url: string } | undefined {
  if (round.issue) return { label: `Review issue #${round.issue.number}`, url: round.issue.url };
  if (publicUrl === undefined) return undefined;
  return { label: 'Open the round', url: `${publicUrl}/rounds/${round.permanent_id}` };
}
