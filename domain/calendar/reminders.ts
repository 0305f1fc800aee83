import { durationMs } from '../duration.js';
import { unprocessable } from '../errors.js';
import { type Calendar, instantOf, localTime, nearestWorkingDay } from './calendar.js';

export interface ReminderRequest {
  deadline: string;
  /** ISO 8601 durations before the deadline. */
  before: readonly string[];
  now: string;
  workingDays?: boolean;
}

/** The instants of the reminders still to come, earliest first. Two that coincide are one. */
export function planReminders(request: ReminderRequest, calendar: Calendar): string[] {
  const deadline = localTime(request.deadline, calendar.timeZone);
  const now = localTime(request.now, calendar.timeZone);
  const instants = request.before
    .map((lead) => deadline.minus(leadMs(lead)))
    .filter((time) => time > now)
    .map((time) => (request.workingDays ? nearestWorkingDay(time, -1, calendar) : time))
    .filter((time) => time > now)
    .map(instantOf);
  return [...new Set(instants)].sort();
}

function leadMs(lead: string): number {
  const ms = durationMs(lead);
  if (ms !== undefined) return ms;
  throw unprocessable(
    'invalid_reminder',
    `${JSON.stringify(lead)} is not a reminder. Give a positive ISO 8601 duration, such as PT24H.`,
  );
}
