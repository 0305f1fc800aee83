import { DateTime, Duration } from 'luxon';
import { durationMs } from '../duration.js';
import { type PlenumError, unprocessable } from '../errors.js';
import { type Calendar, instantOf, localTime, nearestWorkingDay } from './calendar.js';

const MAX_DAYS = 3650;
/** Temporal's timers reach a century. */
const MAX_YEARS = 99;
const DATE = /^\d{4}-\d\d-\d\d$/;
const DATE_AND_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;

export interface DeadlineRequest {
  days?: number;
  /** A date, an instant, a local date and time, or an ISO 8601 duration. */
  deadline?: string;
  workingDays?: boolean;
  /** Days and durations count from this instant while it lies ahead, as an extension does. */
  from?: string;
}

/** The instant at which a stage ends. */
export function resolveDeadline(request: DeadlineRequest, now: string, calendar: Calendar): string {
  const present = localTime(now, calendar.timeZone);
  const start = DateTime.max(present, localTime(request.from ?? now, calendar.timeZone));
  const end = endOf(request, start, calendar);
  if (!end.isValid || end > start.plus({ years: MAX_YEARS })) {
    throw invalid('That deadline is too far away. Give an earlier one.');
  }
  if (end <= present) {
    const shown = showDeadline(instantOf(end), calendar.timeZone);
    throw invalid(`The deadline ${shown} has passed. Give one in the future.`);
  }
  return instantOf(end);
}

/** What a person typed after a command: a number means days. */
export function parseDeadlineArgument(text: string): { days: number } | { deadline: string } {
  const days = /^([+-]?\d+(?:\.\d+)?)(?: ?d| days?)?$/i.exec(text.trim())?.[1];
  return days === undefined ? { deadline: text.trim() } : { days: Number(days) };
}

export function showDeadline(instant: string, timeZone: string): string {
  return `${localTime(instant, timeZone).toFormat('yyyy-MM-dd HH:mm')} ${timeZone}`;
}

function endOf(request: DeadlineRequest, start: DateTime, calendar: Calendar): DateTime {
  const { days, deadline, workingDays } = request;
  if (deadline !== undefined && days === undefined) return readDeadline(deadline.trim(), start);
  if (deadline !== undefined || days === undefined)
    throw invalid('Give either days or a deadline.');
  if (!Number.isInteger(days) || days < 1 || days > MAX_DAYS) {
    throw invalid(`days is ${days}. Give a whole number from 1 to ${MAX_DAYS}.`);
  }
  // No zone changes its clocks at noon, so stepping from there never skips or repeats a date.
  let day = start.set({ hour: 12 });
  if (!workingDays) return day.plus({ days }).endOf('day');
  for (let counted = 0; counted < days; counted += 1) {
    day = nearestWorkingDay(day.plus({ days: 1 }), 1, calendar);
  }
  return day.endOf('day');
}

function readDeadline(text: string, start: DateTime): DateTime {
  const duration = text.toUpperCase();
  if (durationMs(duration) !== undefined) return start.plus(Duration.fromISO(duration));
  const time = DateTime.fromISO(text.replace(' ', 'T'), { zone: start.zone });
  if (time.isValid && DATE.test(text)) return time.endOf('day');
  if (time.isValid && DATE_AND_TIME.test(text)) return time;
  throw invalid(
    `${JSON.stringify(text.slice(0, 60))} is not a deadline. Give a date (2030-01-31), an instant (2030-01-31T17:00:00Z) or a positive ISO 8601 duration (PT48H).`,
  );
}

function invalid(detail: string): PlenumError {
  return unprocessable('invalid_deadline', detail);
}
