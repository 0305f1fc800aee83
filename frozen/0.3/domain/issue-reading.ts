import { PlenumError } from '../../../domain/errors.js';
import { byteLength } from './limits.js';
import { lapseBallots, watchedComments } from './ballots.js';
import { raiseCommentFloor, type RoundComment } from './comments.js';
import { addFeedback, type Feedback } from './items.js';
import { notify } from './notices.js';
import { close } from './stages.js';
import { addWarnings, directOrigin, type RoundState } from './state.js';

const MAX_CARRIED_BYTES = 128 * 1024;

/** Feedback from a linked issue or an agent. */
export interface Contribution {
  author: string;
  agent: boolean;
  at: string;
  feedback: Feedback;
}

export interface IssueReading {
  state: 'open' | 'completed' | 'not_planned' | 'gone';
  closedBy?: string;
  /** The new ones, and those whose decision may have changed. */
  comments: RoundComment[];
  /** Watched comments that no longer exist. */
  deleted: number[];
  linked: Contribution[];
  /** The last comment's id. Absent if there was more than one reading can carry. */
  completeUpTo?: number;
}

/** Whether a decision rests on a webhook alone. Its comment may be gone, which a new reading shows. */
export function hasUnlistedDecision(state: RoundState, { comments }: IssueReading): boolean {
  return watchedComments(state).some((id) => !comments.some((listed) => listed.id === id));
}

/** One that finds no room is left to the reading of the issue. */
export function carryComment({ pending }: RoundState, comment: RoundComment): void {
  const carried = [...pending.comments, comment];
  if (byteLength(JSON.stringify(carried)) <= MAX_CARRIED_BYTES) pending.comments = carried;
}

/** There is no comment to answer, so a refusal becomes a warning. */
export function addContributions(state: RoundState, contributions: readonly Contribution[]): void {
  for (const { author, agent, at, feedback } of contributions) {
    if (state.closing) return;
    try {
      addFeedback(state, feedback, { ...directOrigin(state, author, at), agent });
    } catch (error) {
      if (!(error instanceof PlenumError)) throw error;
      addWarnings(state, [`Feedback from ${author} was left out. ${error.message}`]);
    }
  }
}

/** Takes all of a reading but its comments, once those are handled. */
export function noteIssue(
  state: RoundState,
  reading: IssueReading,
  { now, wasReopening }: { now: string; wasReopening: boolean },
): void {
  if (state.closing) return;
  addContributions(state, reading.linked);
  for (const id of reading.deleted) lapseBallots(state, id, now);
  if (reading.completeUpTo === undefined) return;
  raiseCommentFloor(state, reading.completeUpTo);
  if (reading.state === 'gone') {
    close(state, 'cancelled', { at: now }, 'its issue was deleted or transferred');
  } else if (reading.state === 'not_planned') {
    const cause = { at: now, author: reading.closedBy };
    close(state, 'cancelled', cause, 'its issue was closed as not planned');
  } else if (reading.state === 'completed' && !wasReopening) {
    state.pending.reopenIssue = true;
    state.pending.issueEdit = true;
    notify(state, { kind: 'issue_reopened' }, []);
  }
}
