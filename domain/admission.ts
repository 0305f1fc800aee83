import { includesPerson, type People, personKey, personNamed } from './people.js';

export interface AllowList {
  logins: string[];
  groups: string[];
}

/** What a provider says of someone who has signed in there. */
export interface Profile {
  /** The provider's own id, which no renaming changes. */
  subject: string;
  /** A login, or a verified e-mail address. */
  name: string;
  groups: string[];
}

export interface AdmissionRules {
  allow: AllowList;
  people: People;
  agents: string[];
  admins: string[];
  /** A forge's organisations and teams have no case. Other providers' groups may differ by it. */
  groupsIgnoreCase: boolean;
}

export type Denial = 'not_allowed' | 'unusable_name' | 'name_reserved' | 'admin_not_listed';

/** Why a sign-in ended without a cookie. The dashboard has the words for each. */
export type SignInFailure =
  | Denial
  | 'login_taken'
  | 'unverified_email'
  | 'cancelled'
  | 'expired'
  | 'provider_down'
  | 'provider_refused'
  | 'busy'
  | 'failed';

const USABLE_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}._+'@-]{0,99}$/u;

/** An address that one of `people` has stands for that person. Any other name is a login itself. */
export function loginFor(name: string, people: People): string {
  const address = name.toLowerCase();
  const [owner, another] = Object.keys(people).filter(
    (login) => people[login]?.email?.toLowerCase() === address,
  );
  return owner && !another ? personNamed(owner, people).login : name;
}

/** Why this account may not act, if it may not. */
export function denialOf(
  { name, groups }: Pick<Profile, 'name' | 'groups'>,
  rules: AdmissionRules,
): Denial | undefined {
  const login = loginFor(name, rules.people);
  const fold = (group: string): string => (rules.groupsIgnoreCase ? group.toLowerCase() : group);
  const own = new Set(groups.map(fold));
  const isListed = [login, name].some((one) => includesPerson(rules.allow.logins, one));
  if (!isListed && !rules.allow.groups.some((group) => own.has(fold(group)))) return 'not_allowed';
  // Names are compared after normalising, so a look-alike would count as the real one.
  if (!USABLE_NAME.test(name) || name !== name.normalize('NFKC')) return 'unusable_name';
  const person = personNamed(login, rules.people, rules.agents);
  if (person.agent || personKey(person) !== personKey({ login })) return 'name_reserved';
  // Any member of a group could take an admin's name, if it is free at the provider.
  const isVouchedFor = isListed || login !== name;
  return !isVouchedFor && includesPerson(rules.admins, person) ? 'admin_not_listed' : undefined;
}
