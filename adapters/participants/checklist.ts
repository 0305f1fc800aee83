import type { Kind } from '../../domain/document/kinds.js';
import { builtInReviewer } from '../../domain/participant/built-in-reviewer.js';
import { checklistReviewer } from '../../domain/participant/checklist.js';
import { readPage } from '../../domain/participant/faults/page.js';
import type { ChecklistPoint, Persona } from '../../domain/participant/personas/persona.js';
import { pinned, type Store } from '../store/store.js';
import type { Participant } from './participant.js';
import { readSurroundings } from './surroundings.js';

export function checklistParticipant(name: string, checklist: ChecklistPoint[]): Participant {
  const reviewer = checklistReviewer(name, checklist);
  return { name, kind: 'checklist', review: async (review) => reviewer(review) };
}

/** Without a store, it checks only what the text itself shows. */
export function builtInParticipant(
  name: string,
  persona: Persona,
  store?: Store,
  kinds: readonly Kind[] = [],
): Participant {
  const reviewer = builtInReviewer(name, persona);
  return {
    name,
    kind: 'checklist',
    async review(review) {
      const page = readPage(review.proposal);
      const isPlaced = store && review.path !== undefined && persona.readsRepository;
      const surroundings = isPlaced
        ? await readSurroundings(
            (review.commit && store.commits?.at(review.commit)) || (await pinned(store)),
            review.path ?? '',
            page,
            kinds,
          )
        : { files: new Map() };
      return reviewer(review, page, surroundings);
    },
  };
}
