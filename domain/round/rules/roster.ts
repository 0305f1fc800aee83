import { tooLarge, unprocessable } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { distinctPeople, includesPerson, type Person, samePerson } from '../../people.js';
import { listed } from '../../words.js';
import { type Origin, secondOf } from '../order.js';
import { loginsOf, type RoundState } from '../state.js';
import { assertRuleCanBeMet } from '../tally.js';
import { standingBallot, standingsOf } from './ballots.js';
import { addToHistory, type Draft } from './draft.js';
import { notify } from './notices.js';

export function assertRosterSize(size: number): void {
  const limit = LIMITS.roundStakeholders;
  if (size <= limit) return;
  const detail = `That makes ${size} stakeholders, over the limit of ${limit}. Name fewer people or smaller teams.`;
  throw tooLarge('limit_exceeded', detail, { limit });
}

export function assertRoster(roster: readonly Person[], warnings: readonly string[] = []): void {
  assertRosterSize(roster.length);
  if (roster.length > 0) return;
  const advice = 'Name them by handle in the request, in the document or in rounds.stakeholders.';
  const detail = ['A round needs at least one stakeholder.', ...warnings, advice].join(' ');
  throw unprocessable('no_stakeholders', detail);
}

export function amendedRoster({ members }: RoundState, add: Person[], remove: string[]): Person[] {
  const leaving = remove.map((name) => name.replace(/^@/, ''));
  const strangers = leaving.filter((login) => !includesPerson(members, login));
  if (strangers.length > 0) {
    throw unprocessable('not_on_roster', `Not a stakeholder of this round: ${listed(strangers)}.`);
  }
  return distinctPeople([...members, ...add]).filter((person) => !includesPerson(leaving, person));
}

/** Changes nothing unless the new roster is one that the round can go on with. */
export function setRoster(round: Draft, roster: Person[], origin: Origin): void {
  assertRoster(roster);
  if (round.stage === 'signoff')
    assertRuleCanBeMet({ ...standingsOf(round), stakeholders: roster });
  const staying = round.members.filter((member) => includesPerson(roster, member));
  for (const member of round.members.filter((member) => !staying.includes(member))) {
    const ballot = standingBallot(member);
    const reason = ballot?.decision === 'block' ? ballot.note : undefined;
    addToHistory(round, origin, { kind: 'removed', login: member.login, reason });
  }
  round.members = staying;
  const added = roster.filter((person) => !includesPerson(staying, person));
  if (added.length === 0) return;
  const responses = round.items.filter(
    ({ agent, at }) => !agent && secondOf(at) > (round.reopened?.[0] ?? 0),
  );
  for (const person of added) {
    const responded = responses.some(({ author }) => samePerson(author, person));
    round.members = [...round.members, { ...person, responded, ballots: [], joined: origin.order }];
    addToHistory(round, origin, { kind: 'added', login: person.login });
  }
  if (round.venue) round.effects.push({ kind: 'assign', logins: loginsOf(added) });
  notify(round, { kind: 'invited' }, loginsOf(added));
}
