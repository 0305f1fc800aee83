import { fieldsAreBehind, wantedFields } from '../domain/content.js';
import { announceOutcome } from '../domain/stages.js';
import { type RoundState, setWarning } from '../domain/state.js';
import { past } from './activities.js';
import type { Job } from './jobs.js';

/** Keeps the document's Status and deadline in step with the round. */
export function writeFields(state: RoundState): Job {
  return {
    trouble: "The document's Status could not be written",
    isDue: () => fieldsAreBehind(state),
    async step() {
      const fields = wantedFields(state);
      if (fields.status !== undefined) {
        const written = await past.writeRoundFields();
        setWarning(state, 'fields', written.warning);
        if (written.revisions?.before === state.content.revision) {
          state.content.revision = written.revisions.after;
        }
      }
      state.writtenFields = JSON.stringify(fields);
    },
  };
}

/** A round closes only once its record is stored. */
export function writeRecord(state: RoundState): Job {
  const trouble = 'The record could not be stored, so the round cannot close yet';
  return {
    trouble,
    isDue: () => state.closing !== undefined && !state.record && !fieldsAreBehind(state),
    async step() {
      const { path, number } = await past.storeRecord();
      state.number = number;
      announceOutcome(state, path);
    },
  };
}
