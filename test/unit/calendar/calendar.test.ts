import { describe, expect, it } from 'vitest';
import type { Calendar } from '../../../domain/calendar/calendar.js';
import {
  type DeadlineRequest,
  parseDeadlineArgument,
  resolveDeadline,
  showDeadline,
} from '../../../domain/calendar/deadline.js';
import { dueReminder } from '../../../domain/calendar/due.js';
import { planReminders } from '../../../domain/calendar/reminders.js';

const [LA, AUCKLAND, BERLIN] = ['America/Los_Angeles', 'Pacific/Auckland', 'Europe/Berlin'];
const calendar = (timeZone: string): Calendar => ({
  timeZone,
  workingWeek: ['mon', 'tue', 'wed', 'thu', 'fri'],
  holidays: ['2030-01-14'],
});
const utc = (instant: string) => new Date(instant).toISOString();
/** The Monday after it is a holiday. */
const FRIDAY = '2030-01-11T10:00+01:00';

describe('a deadline', () => {
  // prettier-ignore
  it.each<[string, string, string, DeadlineRequest, string]>([
    ['an evening in Los Angeles', LA, '2030-01-10T21:30-08:00', { days: 5 }, '2030-01-15T23:59:59.999-08:00'],
    ['a morning in Auckland', AUCKLAND, '2030-01-10T08:00+13:00', { days: 5 }, '2030-01-15T23:59:59.999+13:00'],
    ['into summer time', LA, '2030-03-08T23:30-08:00', { days: 3 }, '2030-03-11T23:59:59.999-07:00'],
    ['out of summer time', BERLIN, '2030-10-26T00:30+02:00', { days: 1 }, '2030-10-27T23:59:59.999+01:00'],
    ['a day without a midnight', 'America/Santiago', '2022-09-10T00:30-04:00', { days: 1 }, '2022-09-11T23:59:59.999-03:00'],
    ['a weekend, in calendar days', BERLIN, FRIDAY, { days: 2 }, '2030-01-13T23:59:59.999+01:00'],
    ['a weekend with a holiday', BERLIN, FRIDAY, { days: 2, workingDays: true }, '2030-01-16T23:59:59.999+01:00'],
    ['a Saturday in Auckland that is a Friday in UTC', AUCKLAND, '2030-01-19T08:00+13:00', { days: 1, workingDays: true }, '2030-01-21T23:59:59.999+13:00'],
    ["today's date", LA, '2030-01-10T21:30-08:00', { deadline: '2030-01-10' }, '2030-01-10T23:59:59.999-08:00'],
    ['an instant', LA, FRIDAY, { deadline: '2030-02-01T17:00:00+09:00' }, '2030-02-01T08:00Z'],
    ['a local time', BERLIN, FRIDAY, { deadline: '2030-07-01 17:00' }, '2030-07-01T17:00+02:00'],
    ['a duration', BERLIN, FRIDAY, { deadline: 'PT30S' }, '2030-01-11T10:00:30+01:00'],
    ['an extension', BERLIN, FRIDAY, { days: 1, from: '2030-01-20T22:59:59.999Z' }, '2030-01-21T23:59:59.999+01:00'],
    ['an extension of one that has passed', BERLIN, FRIDAY, { days: 1, from: '2030-01-02T12:00Z' }, '2030-01-12T23:59:59.999+01:00'],
  ])('from %s', (_, zone, now, request, expected) => {
    expect(resolveDeadline(request, utc(now), calendar(zone))).toBe(utc(expected));
  });

  it('follows a week from Sunday to Thursday', () => {
    const week: Calendar = { ...calendar('UTC'), workingWeek: ['sun', 'mon', 'tue', 'wed', 'thu'] };
    const deadline = resolveDeadline({ days: 1, workingDays: true }, '2030-01-10T09:00Z', week);
    expect(deadline).toBe('2030-01-13T23:59:59.999Z');
  });

  it.each<[DeadlineRequest, string]>([
    [{ days: 0 }, 'days is 0'],
    [{ days: -3 }, 'days is -3'],
    [{ days: 1.5 }, 'whole number'],
    [{ days: NaN }, 'whole number'],
    [{ days: 1e9, workingDays: true }, 'whole number'],
    [{ days: 1, deadline: 'PT1H' }, 'either'],
    [{ deadline: 'PT0S' }, 'not a deadline'],
    [{ deadline: '-PT1H' }, 'not a deadline'],
    [{ deadline: 'next week' }, 'not a deadline'],
    [{ deadline: '01/02/2031' }, 'not a deadline'],
    [{ deadline: '2031-02-30' }, 'not a deadline'],
    [{ deadline: '2031' }, 'not a deadline'],
    [{ deadline: '' }, 'not a deadline'],
    [{ deadline: 'P999999Y' }, 'too far'],
    [{ deadline: '2030-01-10' }, '2030-01-10 23:59 Europe/Berlin has passed'],
  ])('refuses %o', (request, words) => {
    expect(() => resolveDeadline(request, FRIDAY, calendar(BERLIN))).toThrow(words);
  });

  it.each(['Mars/Olympus', 'local', ''])('refuses the zone %j', (zone) => {
    expect(() => resolveDeadline({ days: 1 }, FRIDAY, calendar(zone))).toThrow('not a time zone');
  });

  it('is shown in its zone', () => {
    expect(showDeadline('2030-01-16T07:59:59.999Z', LA)).toBe(`2030-01-15 23:59 ${LA}`);
  });

  it.each([
    ['3', { days: 3 }],
    ['3 days', { days: 3 }],
    ['-1', { days: -1 }],
    [' 2030-01-10 ', { deadline: '2030-01-10' }],
  ])('is typed as %j', (text, expected) => {
    expect(parseDeadlineArgument(text)).toEqual(expected);
  });
});

describe('reminders', () => {
  // prettier-ignore
  it.each<[string, string, boolean, string[]]>([
    ['fall 48 and 24 hours before', '2030-01-18T17:00+01:00', false, ['2030-01-16T17:00+01:00', '2030-01-17T17:00+01:00']],
    ['count real hours across a change of the clocks', '2030-04-01T17:00+02:00', false, ['2030-03-30T16:00+01:00', '2030-03-31T17:00+02:00']],
    ['move from a holiday to the Friday before', '2030-01-16T17:00+01:00', true, ['2030-01-11T17:00+01:00', '2030-01-15T17:00+01:00']],
    ['are one where both move to the same day', '2030-01-21T17:00+01:00', true, ['2030-01-18T17:00+01:00']],
    ['are left out where they have passed', '2030-01-12T17:00+01:00', false, ['2030-01-11T17:00+01:00']],
    ['are left out where they move into the past', '2030-01-15T09:00+01:00', true, []],
  ])('%s', (_, deadline, workingDays, expected) => {
    const request = { deadline, before: ['PT24H', 'PT48H'], now: FRIDAY, workingDays };
    expect(planReminders(request, calendar(BERLIN))).toEqual(expected.map(utc));
  });

  const [first, second, deadline] = ['2030-01-16T00:00Z', '2030-01-17T00:00Z', '2030-01-18T00:00Z'];
  it.each([
    ['2030-01-15T00:00Z', undefined, [first, second]],
    [first, first, [second]],
    ['2030-01-17T12:00Z', second, []],
    [deadline, undefined, []],
  ])('at %s, the one due is %s', (now, due, remaining) => {
    expect(dueReminder([first, second], deadline, Date.parse(now))).toEqual({ due, remaining });
  });
});
