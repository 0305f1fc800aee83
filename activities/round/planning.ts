import { resolveDeadline, showDeadline } from '../../domain/calendar/deadline.js';
import { planReminders } from '../../domain/calendar/reminders.js';
import { hasAgentPrefix, nameKey } from '../../domain/people.js';
import type { When } from '../../domain/round/acts.js';
import { assertRosterSize } from '../../domain/round/roster.js';
import { listed } from '../../domain/words.js';
import type { Period, RoundSettings } from '../../domain/round/state.js';
import { loginOf } from '../../domain/round/vocabulary.js';
import type { RoundContext } from './context.js';

const LOGIN = /^[a-z\d][\w.-]{0,38}$/i;
const TEAM = /^[a-z\d][\w-]{0,38}\/[\w.-]+$/i;

export interface PeriodRequest {
  when: When;
  from?: string;
  settings: Pick<RoundSettings, 'timeZone' | 'workingDays' | 'reminders'>;
}

export interface ResolvedRoster {
  logins: string[];
  /** One for each kind of name that was left out. */
  warnings: string[];
}

export function periodFor(context: RoundContext, { when, from, settings }: PeriodRequest): Period {
  const { timeZone, workingDays, reminders: before } = settings;
  const calendar = { ...context.calendar, timeZone };
  const now = new Date().toISOString();
  const deadline = resolveDeadline({ ...when, workingDays, from }, now, calendar);
  return {
    deadline,
    shown: showDeadline(deadline, timeZone),
    reminders: planReminders({ deadline, before, now, workingDays }, calendar),
  };
}

export async function rosterFor(
  { tracker, people }: RoundContext,
  names: string[],
  agents: string[],
): Promise<ResolvedRoster> {
  const all = distinct(names.map((name) => loginOf(name, people)));
  assertRosterSize(all.length);
  const isAgent = (name: string): boolean =>
    hasAgentPrefix(name) || agents.some((agent) => nameKey(agent) === nameKey(name));
  const isHandle = (name: string): boolean => LOGIN.test(name) || TEAM.test(name);
  const handles = all.filter((name) => isHandle(name) && !isAgent(name));
  const { logins, unknown } = tracker
    ? await tracker.resolveRoster(handles)
    : {
        logins: handles.filter((name) => LOGIN.test(name)),
        unknown: handles.filter((name) => TEAM.test(name)),
      };
  const leftOut: [string, string[]][] = [
    ['Not a handle', all.filter((name) => !isHandle(name))],
    ['An agent cannot be a stakeholder', distinct([...all, ...logins]).filter(isAgent)],
    [tracker ? 'Not found on GitHub' : 'A team needs GitHub', unknown],
  ];
  return {
    logins: logins.filter((login) => !isAgent(login)),
    warnings: leftOut
      .filter(([, who]) => who.length > 0)
      .map(([why, who]) => `${why}, so left out: ${listed(who)}.`),
  };
}

/** In the first spelling of each. */
function distinct(names: string[]): string[] {
  const byKey = new Map<string, string>();
  for (const name of names) byKey.set(name.toLowerCase(), byKey.get(name.toLowerCase()) ?? name);
  return [...byKey.values()];
}
