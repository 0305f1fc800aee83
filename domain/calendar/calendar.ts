import { DateTime, IANAZone } from 'luxon';
import { unprocessable } from '../errors.js';

const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;

export type Weekday = (typeof WEEKDAYS)[number];

export interface Calendar {
  /** An IANA name, such as `Europe/Berlin`. */
  timeZone: string;
  workingWeek: readonly Weekday[];
  /** ISO dates. */
  holidays: readonly string[];
}

export function zoneNamed(timeZone: string): IANAZone {
  const zone = IANAZone.create(timeZone);
  if (zone.isValid) return zone;
  throw unprocessable(
    'invalid_time_zone',
    `${JSON.stringify(timeZone)} is not a time zone. Give an IANA name, such as Europe/Berlin or UTC.`,
  );
}

export function localTime(instant: string, timeZone: string): DateTime {
  return DateTime.fromISO(instant, { zone: zoneNamed(timeZone) });
}

export function localDate(instant: string, timeZone: string): string {
  return localTime(instant, timeZone).toFormat('yyyy-MM-dd');
}

export function instantOf(time: DateTime): string {
  return time.toJSDate().toISOString();
}

export function isWorkingDay(instant: string, calendar: Calendar): boolean {
  return isWorked(localTime(instant, calendar.timeZone), calendar);
}

/** `time` itself on a working day; else the same time of day on the next one in that direction. */
export function nearestWorkingDay(time: DateTime, step: 1 | -1, calendar: Calendar): DateTime {
  if (calendar.workingWeek.length === 0) {
    throw unprocessable('invalid_deadline', 'working_week is empty. List at least one day in it.');
  }
  let days = 0;
  while (!isWorked(time.plus({ days }), calendar)) days += step;
  return time.plus({ days });
}

function isWorked(time: DateTime, { workingWeek, holidays }: Calendar): boolean {
  const inWeek = workingWeek.some((day) => day === WEEKDAYS[time.weekday - 1]);
  return inWeek && !holidays.includes(time.toFormat('yyyy-MM-dd'));
}
