import { resolveDeadline, showDeadline } from '../../domain/calendar/deadline.js';
import { planReminders } from '../../domain/calendar/reminders.js';
import { distinctPeople, personFinder } from '../../domain/people.js';
import type { When } from '../../domain/round/acts.js';
import type { AnswerTo, Question } from '../../domain/round/events.js';
import { assertRosterSize } from '../../domain/round/rules/roster.js';
import { loginsOf, type Period, type RoundSettings } from '../../domain/round/state.js';
import { listed } from '../../domain/words.js';
import type { RoundContext } from './context.js';
import { applyProposal, readContent, type RoundHead } from './document.js';

/** Plenum's own rule for a name on a roster. Whether such a login can exist is for the forge to say. */
const HANDLE = /^[a-z\d][\w.-]*(?:\/[\w.-]+)?$/i;

export async function answerQuestion(
  context: RoundContext,
  round: RoundHead,
  question: Question,
): Promise<AnswerTo[Question['kind']]> {
  switch (question.kind) {
    case 'period':
      return periodFor(context, round.settings, question);
    case 'roster':
      return rosterFor(context, round.settings, question.names);
    case 'document':
      return readContent(context, round, question);
    case 'revision':
      return applyProposal(context, round, question);
  }
}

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

export async function rosterFor(
  { forge, people: configured }: RoundContext,
  { agents }: RoundSettings,
  names: string[],
): Promise<AnswerTo['roster']> {
  const personNamed = personFinder(configured, agents);
  const isAgent = (login: string): boolean => personNamed(login).agent === true;
  const isTeam = (handle: string): boolean => handle.includes('/');
  const spellings = [...new Set(names.map((name) => personNamed(name).login))];
  assertRosterSize(new Set(spellings.map((name) => name.toLowerCase())).size);
  const all = distinctPeople(spellings);
  const handles = all.filter((name) => HANDLE.test(name) && !isAgent(name));
  const { people, unknown } = (await forge?.resolveRoster(handles)) ?? {
    people: handles.filter((handle) => !isTeam(handle)).map((login) => ({ login })),
    unknown: handles.filter(isTeam),
  };
  const agentsNamed = distinctPeople([...all, ...loginsOf(people)].filter(isAgent));
  const leftOut: [string, string[]][] = [
    ['Not a handle', all.filter((name) => !HANDLE.test(name))],
    ['An agent cannot be a stakeholder', agentsNamed],
    [forge ? `Not found on ${forge.name}` : 'A team needs a forge', unknown],
  ];
  return {
    people: people.filter(({ login }) => !isAgent(login)),
    warnings: leftOut
      .filter(([, who]) => who.length > 0)
      .map(([why, who]) => `${why}, so left out: ${listed(who)}.`),
  };
}
