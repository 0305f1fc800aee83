import { checklistReviewer } from '../../domain/participant/checklist.js';
import type { ChecklistPoint } from '../../domain/participant/personas/persona.js';
import type { Participant } from './participant.js';

export function checklistParticipant(name: string, checklist: ChecklistPoint[]): Participant {
  const reviewer = checklistReviewer(name, checklist);
  return { name, kind: 'checklist', review: async (review) => reviewer(review) };
}
