import { hasAgentPrefix, includesPerson, type People } from '../domain/people.js';

/** `people`, and each holder of a token whose login would otherwise pass for an agent's name. */
export function knownPeople(config: { people: People; tokens: { login: string }[] }): People {
  const listed = Object.entries(config.people).map(([login, { aliases }]) => ({ login, aliases }));
  const holders = config.tokens
    .filter(({ login }) => hasAgentPrefix(login) && !includesPerson(listed, login))
    .map(({ login }): [string, People[string]] => [login, { aliases: [] }]);
  return { ...Object.fromEntries(holders), ...config.people };
}
