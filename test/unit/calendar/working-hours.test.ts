import { expect, it } from 'vitest';
import { parseConfig } from '../../../config/load.js';
import { afterWorkingTime, inWorkingHours } from '../../../domain/calendar/working-hours.js';

const BERLIN = {
  timeZone: 'Europe/Berlin',
  workingWeek: ['mon', 'tue', 'wed', 'thu', 'fri'],
  holidays: ['2030-01-09'],
} as const;
/** In January 2030, whose 7th is a Monday. */
const berlin = (dayAndTime: string) =>
  new Date(`2030-01-${dayAndTime.replace(' ', 'T')}:00+01:00`).toISOString();

it.each([
  ['inside them stays', '07 11:30', '11 23:59', ['07 11:30']],
  ['at night waits for the morning', '07 23:59', '11 23:59', ['08 09:00']],
  ['before work waits too', '08 03:00', '11 23:59', ['08 09:00']],
  ['skips a holiday', '08 17:00', '11 23:59', ['10 09:00']],
  ['skips a weekend', '12 12:00', '14 23:59', ['14 09:00']],
  ['comes earlier if the deadline is first', '13 08:00', '14 08:00', ['11 16:00']],
  ['with no working hour left is dropped', '06 22:00', '07 08:00', []],
])('a reminder for working hours: one %s', (_, reminder, deadline, moved) => {
  const span = { now: berlin('05 12:00'), deadline: berlin(deadline) };
  expect(inWorkingHours([berlin(reminder)], span, BERLIN)).toEqual(moved.map(berlin));
});

it.each([
  ['07 10:00', 2, '07 12:00'],
  ['07 10:00', 72, '11 10:00'],
  ['11 15:00', 24, '14 15:00'],
  ['12 15:00', 2, '14 02:00'],
  ['11 00:00', 24, '12 00:00'],
])('from %s, %i hours on working days end at %s', (start, hours, end) => {
  expect(afterWorkingTime(berlin(start), hours * 3_600_000, BERLIN)).toBe(berlin(end));
});

it.each([
  ['people: { ann: { time_zone: Berlin } }', 'expected a time zone'],
  ['people: { ann: { slack: "@ann" } }', 'expected a Slack member id'],
  ['people: { ann: { away: [{ from: 2030-02-01, until: 2030-01-01 }] } }', 'is before'],
  ['people: { ann: { away: [{ until: 1.2.2030 }] } }', 'expected a date'],
  ['people: { ann: { away: [{ until: 2030-02-01, delegate: "@Ann" }] } }', 'another person'],
  ['kinds: { adr: { final_comment_period: 3 days } }', 'ISO 8601 duration'],
  [
    'kinds: { adr: { owner_counts: true, signoff: { type: count, owner_counts: false } } }',
    'disagree',
  ],
])('refuses %s', (yaml, why) => {
  expect(() => parseConfig(yaml, 'plenum.yaml')).toThrow(why);
});

it('takes an absence whose delegate is left empty', () => {
  const { people } = parseConfig(
    'people: { ann: { away: [{ until: 2030-02-01, delegate: }] } }',
    '',
  );
  expect(people.ann!.away).toEqual([{ until: '2030-02-01' }]);
});
