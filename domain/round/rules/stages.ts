import { dueReminder } from '../../calendar/due.js';
import { includesPerson } from '../../people.js';
import type { EventOf } from '../events.js';
import type { Origin } from '../order.js';
import type { Rule } from '../requests.js';
import { loginsOf, type Period, type RoundState } from '../state.js';
import { freezeRule, tally } from '../tally.js';
import type { Outcome } from '../vocabulary.js';
import { standingBallot, standingsOf } from './ballots.js';
import { lookAtDocument } from './content.js';
import { addToHistory, askForReading, type Cause, type Draft, keepRemark } from './draft.js';
import { notify } from './notices.js';
import { planProposals } from './proposals.js';
import { keepReceipt } from './receipts.js';

export function startFeedback(round: Draft, { venue, id }: EventOf<'opened'>): void {
  if (round.stage !== 'opening') return;
  // An adopted venue has comments already, and news of a new one could not find the round yet.
  if (venue) askForReading(round);
  round.venue = venue;
  round.stage = 'feedback';
  if (id) keepReceipt(round, id);
  const logins = loginsOf(round.members);
  const cause = { at: round.openedAt, by: round.openedBy };
  addToHistory(round, cause, { kind: 'opened', due: round.period.shown });
  notify(round, { kind: 'opened' }, logins);
  if (venue) round.effects.push({ kind: 'assign', logins });
  if (venue && round.replaces) round.effects.push({ kind: 'retire_venue', venue: round.replaces });
}

export function closeFeedback(round: Draft, cause: Cause): void {
  round.stage = 'synthesis';
  endFeedback(round, cause);
  addToHistory(round, cause, { kind: 'feedback_closed' });
  notify(round, { kind: 'feedback_closed' }, [round.owner.login]);
  planProposals(round);
}

export function startSignoff(
  round: Draft,
  request: { period: Period; rule?: Rule; reason?: string },
  origin: Origin,
): void {
  if (round.stage === 'feedback') endFeedback(round, origin);
  round.stage = 'signoff';
  round.period = request.period;
  const [askedRule, reason] = [request.rule ?? round.rule, keepRemark(round, request.reason)];
  round.rule = freezeRule({ ...standingsOf(round), rule: askedRule });
  round.signoff = { order: origin.order, reason, expired: false, askedRule };
  round.awaitedSections = [];
  addToHistory(round, origin, { kind: 'signoff_requested', reason });
  notify(round, { kind: 'signoff_requested' }, loginsOf(round.members));
}

/** Everyone is asked again. Blocks stay, and all other decisions go. */
export function reopenFeedback(round: Draft, period: Period, origin: Origin): void {
  round.stage = 'feedback';
  round.reopened = origin.order;
  round.feedbackClosedAt = undefined;
  if (round.signoff) {
    round.rule = round.signoff.askedRule ?? round.rule;
    round.endedSignoff = { from: round.signoff.order, until: origin.order };
  }
  round.signoff = undefined;
  round.earlierContents = [];
  round.awaitedSections = [];
  for (const member of round.members) {
    const ballot = standingBallot(member);
    member.ballots = ballot?.decision === 'block' ? [ballot] : [];
    member.responded = false;
  }
  setPeriod(round, period);
  addToHistory(round, origin, { kind: 'feedback_reopened', due: period.shown });
  notify(round, { kind: 'reopened' }, loginsOf(round.members));
}

export function extend(round: Draft, period: Period, origin: Origin): void {
  if (period.deadline === round.period.deadline) return;
  setPeriod(round, period);
  if (round.signoff) round.signoff = { ...round.signoff, expired: false };
  addToHistory(round, origin, { kind: 'deadline_moved', due: period.shown });
  notify(round, { kind: 'extended' }, awaited(round));
}

export function close(round: Draft, outcome: Outcome, cause: Cause, why?: string): void {
  addToHistory(round, cause, { kind: 'closed', outcome, reason: keepRemark(round, why) });
  round.closing = { outcome, at: cause.at };
  setPeriod(round, { ...round.period, reminders: [] });
}

export function announceOutcome(round: Draft, { path, number }: EventOf<'recorded'>): void {
  if (!round.closing || round.record !== undefined) return;
  round.record = path;
  round.number = number;
  const { owner, members } = round;
  const everyone = includesPerson(members, owner) ? members : [owner, ...members];
  notify(round, { kind: 'closed' }, loginsOf(everyone));
}

/** A deadline or a verdict takes effect only here, once all that was said before it is known. */
export function advance(round: Draft, { startedAt, asked }: EventOf<'caught_up'>): void {
  round.readings = { ...round.readings, answered: Math.max(round.readings.answered, asked) };
  // News that came during the reading may be a block.
  const isCurrent = asked === round.readings.asked;
  if (isCurrent && isApprovable(round)) {
    const { hash } = round.content;
    lookAtDocument(round);
    if (isApprovable(round) && round.content.hash === hash) {
      return close(round, 'approved', { at: round.now });
    }
  }
  if (nextAlarm(round) !== undefined && startedAt >= round.period.deadline) passDeadline(round);
}

/** The decisions held meet the rule. They count once the venue and the document are read again. */
export function isApprovable(round: RoundState): boolean {
  if (round.stage !== 'signoff' || round.closing || round.documentMissing) return false;
  return tally(standingsOf(round)).state === 'approved';
}

/** The next instant at which the clock alone changes something. */
export function nextAlarm(round: RoundState): string | undefined {
  const isRunning = round.stage === 'feedback' || round.signoff?.expired === false;
  if (round.closing || !isRunning) return undefined;
  return round.period.reminders[0] ?? round.period.deadline;
}

export function remindIfDue(round: Draft): void {
  if (nextAlarm(round) === undefined) return;
  const { reminders, deadline } = round.period;
  const { due, remaining } = dueReminder(reminders, deadline, Date.parse(round.now));
  round.period = { ...round.period, reminders: remaining };
  const late = due === undefined ? [] : awaited(round);
  if (late.length === 0) return;
  round.effects.push({ kind: 'drop_reminders' });
  round.remindersSent += 1;
  notify(round, { kind: 'reminder' }, late);
}

function passDeadline(round: Draft): void {
  const cause = { at: round.period.deadline };
  if (!round.signoff) return closeFeedback(round, cause);
  round.signoff = { ...round.signoff, expired: true };
  setPeriod(round, { ...round.period, reminders: [] });
  const { state, reason } = tally(standingsOf(round));
  if (state === 'approved') return;
  addToHistory(round, cause, { kind: 'signoff_expired' });
  notify(round, { kind: 'no_quorum', reason }, [round.owner.login]);
}

/** Those whom the current stage still waits for. */
function awaited(round: RoundState): string[] {
  if (round.stage === 'signoff') return tally(standingsOf(round)).missing;
  return loginsOf(round.members.filter(({ responded }) => !responded));
}

function endFeedback(round: Draft, { at }: Cause): void {
  round.feedbackClosedAt = [at, round.period.deadline].sort()[0];
  setPeriod(round, { ...round.period, reminders: [] });
}

function setPeriod(round: Draft, period: Period): void {
  round.period = period;
  round.effects.push({ kind: 'drop_reminders' });
}
