import { tooLarge, unprocessable } from '../../../domain/errors.js';
import { LIMITS } from './limits.js';
import { pollOf, standingBallot } from './ballots.js';
import { notify } from './notices.js';
import { listed } from './shorten.js';
import { type Origin, recordEvent, rosterOf, type RoundState } from './state.js';
import { assertRuleCanBeMet } from './tally.js';
import { hasLogin, sameLogin } from './vocabulary.js';

export function assertRosterSize(size: number): void {
  const limit = LIMITS.roundStakeholders;
  if (size <= limit) return;
  throw tooLarge(
    'limit_exceeded',
    `That makes ${size} stakeholders, over the limit of ${limit}. Name fewer people or smaller teams.`,
    { limit },
  );
}

export function assertRoster(roster: readonly string[], warnings: readonly string[] = []): void {
  assertRosterSize(roster.length);
  if (roster.length > 0) return;
  const advice = 'Name them by handle in the request, in the document or in rounds.stakeholders.';
  throw unprocessable(
    'no_stakeholders',
    ['A round needs at least one stakeholder.', ...warnings, advice].join(' '),
  );
}

export function amendedRoster(state: RoundState, add: string[], remove: string[]): string[] {
  const roster = rosterOf(state);
  const leaving = remove.map((name) => name.replace(/^@/, ''));
  const strangers = leaving.filter((login) => !hasLogin(roster, login));
  if (strangers.length > 0) {
    throw unprocessable('not_on_roster', `Not a stakeholder of this round: ${listed(strangers)}.`);
  }
  return [...roster, ...add.filter((login) => !hasLogin(roster, login))].filter(
    (login) => !hasLogin(leaving, login),
  );
}

/** Changes nothing unless the new roster is one that the round can go on with. */
export function setRoster(state: RoundState, roster: string[], origin: Origin): void {
  assertRoster(roster);
  if (state.stage === 'signoff') {
    assertRuleCanBeMet({ ...pollOf(state), stakeholders: roster.map((login) => ({ login })) });
  }
  for (const member of state.members.filter(({ login }) => !hasLogin(roster, login))) {
    const ballot = standingBallot(member);
    const lifted = ballot?.decision === 'block' ? `, which lifts their block: ${ballot.note}` : '';
    recordEvent(state, origin, `Removed ${member.login}${lifted}`);
  }
  const added = roster.filter((login) => !hasLogin(rosterOf(state), login));
  state.members = state.members.filter(({ login }) => hasLogin(roster, login));
  for (const login of added) {
    const responded = state.items.some(({ author, agent }) => !agent && sameLogin(author, login));
    state.members.push({ login, responded, ballots: [], joined: origin.order });
    recordEvent(state, origin, `Added ${login}`);
  }
  const { pending } = state;
  pending.assignees = [...pending.assignees, ...added].filter((login) => hasLogin(roster, login));
  if (added.length > 0) notify(state, { kind: 'invited' }, added);
}
