import { listed } from '../words.js';
import type { Dissent, Voter } from './discussion.js';

/** The agents that object, whether or not their votes count. */
export function dissentAmong(voters: Voter[]): Dissent {
  return voters.flatMap(({ participant, agent, vote }) =>
    agent && (vote === 'CHANGES' || vote === 'REJECT') ? { participant, vote } : [],
  );
}

/** One sentence, or none if nobody dissents. */
export function describeDissent(dissent: Dissent): string[] {
  const names = dissent.map(({ participant, vote }) => `${participant} (${vote})`);
  return names.length > 0 ? [`Dissent from ${listed(names)}.`] : [];
}
