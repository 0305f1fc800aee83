import { hasAgentPrefix, type People, personFinder, personKey } from '../people.js';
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
}

/**
 * `names` are those that a file uses: `AI-Linter` there makes `linter` an agent too, unless that
 * is a configured person.
 */
export function rosterOf(
  { agents = DEFAULT_PARTICIPANTS, people = {} }: Cast,
  names: string[] = [],
): Roster {
  const find = personFinder(people, [...agents, ...new Set(names.filter(hasAgentPrefix))]);
  return {
    identify: (name) => personKey(find(name)),
    isAgent: (name) => find(name).agent === true,
  };
}

/** How an agent signs its comments: `architect` gives `AI-Architect`. */
export function agentAuthor(name: string): string {
  const [initial = '', ...rest] = name;
  const capital = initial.toUpperCase();
  return `AI-${capital.toLowerCase() === initial ? capital : initial}${rest.join('')}`;
}
