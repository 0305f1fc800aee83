import { instantOf, localTime } from '../../domain/calendar/calendar.js';
import { resolveDeadline, showDeadline } from '../../domain/calendar/deadline.js';
import { planReminders } from '../../domain/calendar/reminders.js';
import {
  afterWorkingTime,
  inWorkingHours,
  morningOf,
} from '../../domain/calendar/working-hours.js';
import { durationMs } from '../../domain/duration.js';
import type { When } from '../../domain/round/acts.js';
import type { AnswerTo, Question } from '../../domain/round/events.js';
import type { Moment, Period, RoundSettings } from '../../domain/round/state.js';
import type { RoundContext } from './context.js';

type Asked<Kind> = Omit<Extract<Question, { kind: Kind }>, 'kind'>;

export function periodFor(
  context: RoundContext,
  { timeZone, workingDays, reminders: before }: RoundSettings,
  { when, from }: { when: When; from?: string },
): Period {
  const calendar = { ...context.calendar, timeZone };
  const now = new Date().toISOString();
  const deadline = resolveDeadline({ ...when, workingDays, from }, now, calendar);
  return {
    deadline,
    shown: showDeadline(deadline, timeZone),
    reminders: planReminders({ deadline, before, now, workingDays }, calendar),
  };
}

/** For the seats whose holder, or whose delegate at the time of a reminder, has a time zone. */
export function ownRemindersFor(
  { calendar, whereabouts }: RoundContext,
  { timeZone, workingDays, reminders: before }: RoundSettings,
  { deadline, seats }: Asked<'reminders'>,
): AnswerTo['reminders'] {
  const now = new Date().toISOString();
  const usual = planReminders({ deadline, before, now, workingDays }, { ...calendar, timeZone });
  const plans = seats.flatMap(({ login, delegate }) => {
    const zones = usual.map(
      (at) => whereabouts.of(delegate ?? whereabouts.delegateOf(login, at) ?? login)?.time_zone,
    );
    if (!zones.some(Boolean)) return [];
    const plan = usual.flatMap((at, index) => {
      const zone = zones[index];
      return zone ? inWorkingHours([at], { now, deadline }, { ...calendar, timeZone: zone }) : at;
    });
    return [[login, [...new Set(plan)].sort()] as const];
  });
  return Object.fromEntries(plans);
}

export function finalPeriodFromNow(
  { calendar }: RoundContext,
  settings: RoundSettings,
): AnswerTo['final_period'] {
  const { duration = '', workingDays, timeZone = settings.timeZone } = settings.finalPeriod ?? {};
  const [now, ms] = [new Date().toISOString(), durationMs(duration) ?? 0];
  const at = workingDays
    ? afterWorkingTime(now, ms, { ...calendar, timeZone })
    : instantOf(localTime(now, timeZone).plus(ms));
  return { since: now, end: { at, shown: showDeadline(at, settings.timeZone) } };
}

/** A date alone means the owner's morning of that day. */
export function endOfPostponement(
  { calendar, whereabouts }: RoundContext,
  settings: RoundSettings,
  { until, owner }: Asked<'postponement'>,
): Moment {
  const timeZone = whereabouts.of(owner)?.time_zone ?? settings.timeZone;
  const end = resolveDeadline({ deadline: until }, new Date().toISOString(), {
    ...calendar,
    timeZone,
  });
  if (/^\d{4}-\d\d-\d\d$/.test(until.trim()))
    return { at: morningOf(end, timeZone), shown: until.trim() };
  return { at: end, shown: showDeadline(end, timeZone) };
}
