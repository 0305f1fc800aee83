import { DateTime } from 'luxon';
import { type People, personFinder, samePerson } from '../people.js';

/** `from` and `until` are dates, which count whole, or instants. */
export interface Absence {
  from?: string;
  until: string;
  delegate?: string;
}

export type PeopleAtWork = Record<
  string,
  People[string] & { time_zone?: string; slack?: string; away?: Absence[] }
>;

/** The first and the last millisecond of an absence. Either is NaN if it cannot be read. */
export function spanOf({ from, until }: Absence, zone: string): [number, number] {
  const timeOf = (text: string): DateTime => DateTime.fromISO(text, { zone });
  const end = until.includes('T') ? timeOf(until) : timeOf(until).endOf('day');
  return [from === undefined ? 0 : timeOf(from).toMillis(), end.toMillis()];
}

/** Where the configured people work, and who stands in for them when. */
export class Whereabouts {
  private readonly find: ReturnType<typeof personFinder>;
  private readonly byLogin: Map<string, PeopleAtWork[string]>;

  constructor(
    people: PeopleAtWork,
    private readonly usualZone: string,
  ) {
    this.find = personFinder(people);
    this.byLogin = new Map(
      Object.entries(people).map(([login, entry]) => [this.find(login).login, entry]),
    );
  }

  of(name: string): PeopleAtWork[string] | undefined {
    return this.byLogin.get(this.find(name).login);
  }

  /** The login of whoever stands in for this person at that time. */
  delegateOf(name: string, at: string): string | undefined {
    const { away = [], time_zone = this.usualZone } = this.of(name) ?? {};
    const current = away.find((absence) => {
      const [first, last] = spanOf(absence, time_zone);
      return absence.delegate && first <= Date.parse(at) && Date.parse(at) <= last;
    });
    return current?.delegate && this.find(current.delegate).login;
  }

  /** The logins of those who are away at that time, with this person as their delegate. */
  absentFor(name: string, at: string): string[] | undefined {
    const delegate = this.find(name);
    const absent = [...this.byLogin]
      .filter(([login, { away }]) => away && samePerson(this.delegateOf(login, at) ?? '', delegate))
      .map(([login]) => login);
    return absent.length > 0 ? absent : undefined;
  }
}
