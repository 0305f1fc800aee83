import { unprocessable } from '../../domain/errors.js';
import { agentKey } from '../../domain/people.js';
import type { Participant, Participants } from './participant.js';

export function participantRegistry(participants: Participant[]): Participants {
  const byName = new Map(participants.map((participant) => [participant.name, participant]));
  const names = [...byName.keys()];
  return {
    names,
    get(name) {
      const participant = byName.get(agentKey(name));
      if (participant) return participant;
      throw unprocessable(
        'unknown_participant',
        `There is no participant ${JSON.stringify(name)}. Choose from ${names.join(', ')}, or add it under participants in plenum.yaml.`,
      );
    },
  };
}
