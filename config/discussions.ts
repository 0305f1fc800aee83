import type { People } from '../domain/people.js';
import { participantNames } from './participants.js';
import { knownPeople } from './people.js';
import type { Config } from './schema.js';

/** The part of the configuration that decides how a discussion reads. */
export function discussionSettings(config: Config): {
  agents: string[];
  people: People;
  templatesDir: string;
} {
  return {
    agents: participantNames(config),
    people: knownPeople(config),
    templatesDir: config.templates_dir,
  };
}
