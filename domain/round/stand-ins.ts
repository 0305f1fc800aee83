import type { Whereabouts } from '../calendar/absence.js';
import { distinctPeople, samePerson } from '../people.js';
import type { Notice } from './effects.js';
import type { RoundRow } from './schemas.js';

type Seats = Pick<RoundRow, 'owner' | 'stakeholders'>;

/** Who stands in for a stakeholder now: the delegate for this round, or for an absence. */
export function standInFor(
  login: string,
  { owner, stakeholders }: Seats,
  whereabouts: Whereabouts,
  now: string,
): string | undefined {
  const seat = stakeholders.find((one) => one.login === login);
  if (!seat || samePerson(login, owner)) return undefined;
  const delegate = seat.delegate ?? whereabouts.delegateOf(login, now);
  return delegate === undefined || samePerson(delegate, owner) ? undefined : delegate;
}

/** A delegate who has decided fills a seat already, and can do nothing for another. */
export function hasDecided(name: string, { stakeholders }: Seats): boolean {
  return stakeholders.some(
    ({ login, decided_by = login, decision, stale }) =>
      decision !== undefined && !stale && samePerson(decided_by, name),
  );
}

/** Delegates get a stakeholder's messages too, and their reminders instead of them. */
export function withStandIns(
  notice: Notice,
  round: Seats,
  whereabouts: Whereabouts,
  now: string,
): Notice {
  const isReminder = notice.kind === 'reminder';
  const standIns = notice.to.flatMap((login) => {
    const delegate = standInFor(login, round, whereabouts, now);
    return delegate && !(isReminder && hasDecided(delegate, round)) ? [{ delegate, login }] : [];
  });
  if (standIns.length === 0 || notice.kind === 'delegated') return notice;
  const staying = notice.to.filter(
    (name) => !isReminder || !standIns.some(({ login }) => login === name),
  );
  const to = distinctPeople([...staying, ...standIns.map(({ delegate }) => delegate)]);
  return { ...notice, to, standIns };
}
