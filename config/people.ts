import { IANAZone } from 'luxon';
import { z } from 'zod';
import { type PeopleAtWork, spanOf } from '../domain/calendar/absence.js';
import {
  hasAgentPrefix,
  includesPerson,
  type People,
  personFinder,
  samePerson,
} from '../domain/people.js';

const name = z.string().trim().min(1);

export const timeZoneSchema = z
  .string()
  .refine((zone) => IANAZone.isValidZone(zone), 'expected a time zone, such as Europe/Berlin');

const dayOrInstant = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })], {
  error: 'expected a date, such as 2030-07-14, or an instant',
});

export const personSchema = z.strictObject({
  email: z.email().optional(),
  aliases: z.array(name).default([]),
  time_zone: timeZoneSchema.optional(),
  slack: z
    .string()
    .regex(/^[UW][A-Z\d]{2,20}$/, 'expected a Slack member id, such as U024BE7LH')
    .optional(),
  away: z
    .array(
      z.strictObject({
        from: dayOrInstant.optional(),
        until: dayOrInstant,
        delegate: name.optional(),
      }),
    )
    .optional(),
});

export function absenceIssues(config: { people: PeopleAtWork; time_zone: string }): string[] {
  const find = personFinder(config.people);
  return Object.entries(config.people).flatMap(([login, { away = [], time_zone }]) =>
    away.flatMap((absence, index) => {
      const [first, last] = spanOf(absence, time_zone ?? config.time_zone);
      const where = `people.${login}.away.${index}`;
      if (first > last) return `${where}: \`until\` is before \`from\``;
      const isOwn = absence.delegate && samePerson(find(absence.delegate), find(login));
      return isOwn ? `${where}: a delegate is another person` : [];
    }),
  );
}

/** `people`, and each holder of a token whose login would otherwise pass for an agent's name. */
export function knownPeople(config: { people: People; tokens: { login: string }[] }): People {
  const listed = Object.entries(config.people).map(([login, { aliases }]) => ({ login, aliases }));
  const holders = config.tokens
    .filter(({ login }) => hasAgentPrefix(login) && !includesPerson(listed, login))
    .map(({ login }): [string, People[string]] => [login, { aliases: [] }]);
  return { ...Object.fromEntries(holders), ...config.people };
}
