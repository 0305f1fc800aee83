import { DateTime } from 'luxon';
import { type Calendar, instantOf, localTime, nearestWorkingDay } from './calendar.js';

const DAY_STARTS = 9;
const DAY_ENDS = 17;

/** When work starts on the day of `instant`. */
export function morningOf(instant: string, timeZone: string): string {
  return instantOf(atHour(localTime(instant, timeZone), DAY_STARTS));
}

/**
 * Moves each reminder to the start of the next working hours, or, if the deadline comes first, to
 * the last hour of those before. One that finds neither is dropped.
 */
export function inWorkingHours(
  reminders: readonly string[],
  { now, deadline }: { now: string; deadline: string },
  calendar: Calendar,
): string[] {
  const moved = reminders.flatMap((instant) => {
    const time = localTime(instant, calendar.timeZone);
    const later = nearestWorkingDay(
      time.hour < DAY_ENDS ? time : time.plus({ days: 1 }),
      1,
      calendar,
    );
    if (later.equals(time) && time.hour >= DAY_STARTS) return instant;
    const earlier = time.hour < DAY_STARTS ? time.minus({ days: 1 }) : time;
    return (
      [atHour(later, DAY_STARTS), atHour(nearestWorkingDay(earlier, -1, calendar), DAY_ENDS - 1)]
        .map(instantOf)
        .find((at) => at > now && at < deadline) ?? []
    );
  });
  return [...new Set(moved)].sort();
}

/** The instant by which so much time has passed on working days. */
export function afterWorkingTime(start: string, ms: number, calendar: Calendar): string {
  let [time, left] = [localTime(start, calendar.timeZone), ms];
  for (;;) {
    time = DateTime.max(time, nearestWorkingDay(time, 1, calendar).startOf('day'));
    const midnight = time.plus({ days: 1 }).startOf('day');
    const today = midnight.toMillis() - time.toMillis();
    if (left <= today) return instantOf(time.plus(left));
    [time, left] = [midnight, left - today];
  }
}

function atHour(time: DateTime, hour: number): DateTime {
  return time.set({ hour }).startOf('hour');
}
