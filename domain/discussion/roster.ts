import {
  agentKey,
  hasAgentPrefix,
  isLooselyPrefixed,
  isSpelledAsGivenName,
  type People,
  personFinder,
  personKey,
} from '../people.js';
import { DEFAULT_PARTICIPANTS } from './built-in-templates.js';

/** Who the service knows, from its configuration. */
export interface Cast {
  /** The built-in personas by default. */
  agents?: readonly string[];
  people?: People;
}

export interface Roster {
  /** One key for all the spellings and aliases of a participant. */
  identify(name: string): string;
  isAgent(name: string): boolean;
  /** Whether nothing but a prefix such as `ai-` makes this name an agent's. */
  mayBePerson(name: string): boolean;
  /** Whether the configuration or the file has someone of this name. */
  knows(name: string): boolean;
}

/**
 * `names` are those that a file uses. `AI-Linter` there makes `linter` an agent too, unless that
 * is a configured person, and `Ai-Ling` makes `ai-ling` a person.
 */
export function rosterOf(
  { agents = DEFAULT_PARTICIPANTS, people = {} }: Cast,
  names: string[] = [],
): Roster {
  const used = [...new Set(names)];
  const configured = personFinder(people, agents);
  const unlisted = used
    .filter((name) => isSpelledAsGivenName(name) && configured(name).agent === undefined)
    .map((name): [string, People[string]] => [name, { aliases: [] }]);
  const everyone = { ...Object.fromEntries(unlisted), ...people };
  const withUnlisted = personFinder(everyone, agents);
  const signed = used.filter((name) => hasAgentPrefix(name) && withUnlisted(name).agent);
  const find = personFinder(everyone, [...agents, ...signed]);
  const identify = (name: string): string => personKey(find(name));
  const known = new Set([...used, ...Object.keys(people)].map(identify));
  return {
    identify,
    isAgent: (name) => find(name).agent === true,
    mayBePerson: (name) =>
      isLooselyPrefixed(name) &&
      find(name).agent === true &&
      !agents.some((agent) => agentKey(agent) === agentKey(name)),
    knows: (name) => known.has(identify(name)),
  };
}

/** How an agent signs its comments: `architect` gives `AI-Architect`. */
export function agentAuthor(name: string): string {
  const [initial = '', ...rest] = name;
  const capital = initial.toUpperCase();
  return `AI-${capital.toLowerCase() === initial ? capital : initial}${rest.join('')}`;
}
