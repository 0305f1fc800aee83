export interface Person {
  login: string;
  /** The forge's account id, which outlives a change of login. */
  id?: number;
  aliases?: readonly string[];
  agent?: boolean;
}

/** The configured people, by login. */
export type People = Record<string, { email?: string; aliases: string[] }>;

const AGENT_PREFIX = /^ai[-_]/i;
/** As in Ai-Ling. No agent signs like this. */
const GIVEN_NAME = /^Ai-/;
const PLAIN_LOGIN = /^[\w-]*$/;

function bare(name: string): string {
  // Nearly every name is plain, and normalizing is the slow part of a comparison.
  if (PLAIN_LOGIN.test(name)) return name;
  return name.normalize('NFKC').trim().replace(/^@/, '').replace(/\s+/g, ' ');
}

function spellingKey(name: string): string {
  return bare(name).toLowerCase();
}

export function hasAgentPrefix(name: string): boolean {
  return AGENT_PREFIX.test(bare(name));
}

export function isSpelledAsGivenName(name: string): boolean {
  return GIVEN_NAME.test(bare(name));
}

/** As in `ai-ling`. Plenum signs an agent's reply with `AI-`, so this may be a person's login. */
export function isLooselyPrefixed(name: string): boolean {
  return hasAgentPrefix(name) && !bare(name).startsWith('AI');
}

function isSpelledAsAgent(name: string): boolean {
  return hasAgentPrefix(name) && !isSpelledAsGivenName(name);
}

/** The name that an agent is configured under: `AI-Architect` and `@architect` give `architect`. */
export function agentKey(name: string): string {
  return spellingKey(name).replace(AGENT_PREFIX, '');
}

/** `personNamed` for many names: it indexes the configuration once. */
export function personFinder(
  people: People = {},
  agents: readonly string[] = [],
): (name: string) => Person {
  const agentKeys = new Set(agents.map(agentKey));
  const listed = new Map<string, Person>();
  for (const [login, { aliases }] of Object.entries(people)) {
    for (const name of [login, ...aliases]) {
      listed.set(spellingKey(name), { login: withoutAt(login), aliases, agent: false });
    }
  }
  return (name) => {
    const person = listed.get(spellingKey(name));
    if (person) return { ...person };
    const login = withoutAt(name);
    return isSpelledAsAgent(name) || agentKeys.has(agentKey(name))
      ? { login, agent: true }
      : { login };
  };
}

/** Gives the login of a configured person, for a name such as "Ann Lee" that is their alias. */
export function loginFinder(people: People): (name: string) => string | undefined {
  const find = personFinder(people);
  return (name) => (find(name).aliases ? find(name).login : undefined);
}

function withoutAt(name: string): string {
  return name.trim().replace(/^@/, '');
}

/**
 * Who goes by a name. A configured person is found by login or alias, and is never an agent.
 * Any other name is an agent's if it is one of `agents`, or has the `AI-` prefix and is not
 * spelled as a given name.
 */
export function personNamed(name: string, people?: People, agents?: readonly string[]): Person {
  return personFinder(people, agents)(name);
}

/** A key for maps of those whom `personNamed` gave. It does not look at ids or aliases. */
export function personKey({ login, agent }: Person): string {
  // A person's key is in lower case, so it never equals an agent's.
  return agent ? `AI-${agentKey(login)}` : spellingKey(login);
}

/**
 * When both have ids, the ids decide. Otherwise a shared login or alias does, whatever its case
 * and with or without `@`. An agent is never a person: a bare string names an agent only with
 * the `AI-` prefix.
 */
export function samePerson(a: Person | string, b: Person | string): boolean {
  return matches(comparable(a), comparable(b));
}

export function includesPerson(list: readonly (Person | string)[], one: Person | string): boolean {
  const wanted = comparable(one);
  return list.some((other) => matches(comparable(other), wanted));
}

/** The first spelling of each. */
export function distinctPeople<T extends Person | string>(list: readonly T[]): T[] {
  const seen: Comparable[] = [];
  return list.filter((one) => {
    const candidate = comparable(one);
    if (seen.some((other) => matches(other, candidate))) return false;
    seen.push(candidate);
    return true;
  });
}

/** A person with their names made into keys, so that a search does that only once. */
interface Comparable {
  id: number | undefined;
  agent: boolean | undefined;
  /** As it was spelled. */
  login: string;
  names: string[];
}

function comparable(one: Person | string): Comparable {
  const { login, id, aliases, agent }: Person = typeof one === 'string' ? { login: one } : one;
  const key = spellingKey(login);
  return { id, agent, login, names: aliases ? [key, ...aliases.map(spellingKey)] : [key] };
}

function matches(a: Comparable, b: Comparable): boolean {
  if (a.id !== undefined && b.id !== undefined) return a.id === b.id;
  if (!a.agent && !b.agent) return a.names.some((name) => b.names.includes(name));
  return isAgent(a) && isAgent(b) && agentKey(a.login) === agentKey(b.login);
}

/** Someone who has an account is never an agent for their name alone. */
function isAgent({ agent, id, login }: Comparable): boolean {
  return agent ?? (id === undefined && isSpelledAsAgent(login));
}
