import { dueReminder } from '../../calendar/due.js';
import { loginsOf, type Member, type Period, type RoundState } from '../state.js';
import { tally } from '../tally.js';
import type { Draft } from './draft.js';
import { notify } from './notices.js';
import { standingsOf } from './seats.js';

/** Whether the stage's deadline is still to come. */
export function isRunning({ stage, signoff, closing, decided }: RoundState): boolean {
  return !closing && !decided && (stage === 'feedback' || signoff?.expired === false);
}

export function nextReminder({ members, period }: RoundState): string | undefined {
  return earliest(members.map(({ login }) => remindersOf(period, login)[0]));
}

/** The next instant at which the clock alone changes something. */
export function nextAlarm(round: RoundState): string | undefined {
  const { closing, period, finalPeriod, unclearBlocks = [] } = round;
  if (closing) return undefined;
  return earliest([
    ...(isRunning(round) ? [nextReminder(round), period.deadline] : []),
    finalPeriod?.isOver ? undefined : finalPeriod?.end.at,
    ...unclearBlocks.map(({ until }) => until),
  ]);
}

export function remindIfDue(round: Draft): void {
  if (!isRunning(round)) return;
  const { period } = round;
  const check = (plan: string[]): ReturnType<typeof dueReminder> =>
    dueReminder(plan, period.deadline, Date.parse(round.now));
  const isDue = (login: string): boolean => check(remindersOf(period, login)).due !== undefined;
  const own = Object.entries(period.ownReminders ?? {});
  round.period = { ...period, reminders: check(period.reminders).remaining };
  if (own.length > 0) {
    const left = own.map(([login, plan]) => [login, check(plan).remaining] as const);
    round.period = { ...round.period, ownReminders: Object.fromEntries(left) };
  }
  // The final comment period has an end of its own, of which everyone has been told.
  if (round.finalPeriod || !loginsOf(round.members).some(isDue)) return;
  const late = awaited(round).filter(isDue);
  if (late.length === 0) return;
  // One that still waits may be for someone in other hours, so only a common one is replaced.
  if (own.length === 0) round.effects.push({ kind: 'drop_reminders' });
  round.remindersSent += 1;
  notify(round, { kind: 'reminder' }, late);
}

/** Those whom the current stage still waits for. */
export function awaited(round: RoundState): string[] {
  if (round.stage === 'signoff') return tally(standingsOf(round)).missing;
  return loginsOf(round.members.filter(({ responded }) => !responded));
}

export function setPeriod(round: Draft, { ownReminders, ...period }: Period): void {
  round.period = period;
  round.effects.push({ kind: 'drop_reminders' });
  planOwnReminders(round, round.members);
}

export function stopReminding(round: Draft): void {
  setPeriod(round, { ...round.period, reminders: [] });
}

/** Moves these people's reminders into their own working hours, or their delegates'. */
export function planOwnReminders(round: Draft, members: readonly Member[]): void {
  const { settings, period } = round;
  if (!settings.hasOwnHours || period.reminders.length === 0 || members.length === 0) return;
  const seats = members.map(({ login, delegate }) => ({ login, delegate: delegate?.login }));
  const planned = round.ask({ kind: 'reminders', deadline: period.deadline, seats });
  const others = Object.entries(period.ownReminders ?? {}).filter(
    ([login]) => !loginsOf(members).includes(login),
  );
  round.period = { ...period, ownReminders: { ...Object.fromEntries(others), ...planned } };
}

function remindersOf({ reminders, ownReminders = {} }: Period, login: string): string[] {
  return (Object.hasOwn(ownReminders, login) && ownReminders[login]) || reminders;
}

function earliest(instants: (string | undefined)[]): string | undefined {
  return instants.filter(Boolean).sort()[0];
}
