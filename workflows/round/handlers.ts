import { setHandler } from '@temporalio/workflow';
import { unavailable } from '../../domain/errors.js';
import { checkAct, needsUndecided, roundClosed } from '../../domain/round/acts.js';
import { fieldsAreBehind } from '../../domain/round/content.js';
import { permanentId } from '../../domain/round/ids.js';
import { carryComment } from '../../domain/round/issue-reading.js';
import { isImmediate } from '../../domain/round/perform.js';
import { forgetRequest, isRepeat, rememberRequest } from '../../domain/round/repeats.js';
import { ruleIsMet } from '../../domain/round/stages.js';
import { directOrigin, type RoundState } from '../../domain/round/state.js';
import { viewOf } from '../../domain/round/view.js';
import {
  type ActRequest,
  actUpdate,
  nudgeSignal,
  readDocumentUpdate,
  roundQuery,
  tookRequestQuery,
} from '../contracts/round.js';
import { type LiveRound, now } from './live-round.js';

export function registerHandlers(round: LiveRound): void {
  const { state } = round;
  setHandler(roundQuery, () => viewOf(state));
  setHandler(tookRequestQuery, (requestId) => isRepeat(state, requestId));
  setHandler(actUpdate, (request) => takeAct(round, request), {
    // A refusal here leaves nothing in the history. A validator may change nothing, hence the copy.
    validator({ act, author, requestId, round: number = state.number }: ActRequest) {
      if (isRepeat(state, requestId)) return;
      if (number !== state.number) throw roundClosed(permanentId(state.document, number));
      checkAct(state, act, directOrigin({ ...state }, author, now()));
    },
  });
  setHandler(readDocumentUpdate, async () => {
    await round.exclusively(() => round.readDocument());
    afterChange(round);
  });
  setHandler(nudgeSignal, ({ comment, document }) => {
    if (comment) carryComment(state, comment);
    if (document) state.pending.readDocument = true;
    round.askForReading();
  });
}

async function takeAct(round: LiveRound, request: ActRequest): Promise<void> {
  const { state } = round;
  const { act, author, requestId } = request;
  const take = async (): Promise<void> => {
    if (isRepeat(state, requestId)) return;
    // Remembered first, since a repeat may arrive in the same workflow task.
    rememberRequest(state, request, now());
    try {
      await round.perform(act, directOrigin(state, author, now()));
    } catch (error) {
      forgetRequest(state, requestId);
      throw error;
    }
  };
  try {
    // The owner acts on all that has been said, whether or not a poll has brought it yet.
    const isBehind = !isImmediate(act) && act.kind !== 'vote' && !(await round.catchUp());
    if (isBehind && needsUndecided(act) && !state.closing && !isRepeat(state, requestId)) {
      throw unavailable(
        'issue_unread',
        "The round's issue could not be read, and may hold a block. Try again once GitHub answers.",
      );
    }
    await (isImmediate(act) ? take() : round.exclusively(take));
  } finally {
    afterChange(round);
  }
  // The answer should show what the act led to: a new Status, a verdict, a record.
  if (act.kind !== 'feedback') await round.waitBriefly(() => isSettled(state));
}

function afterChange(round: LiveRound): void {
  if (ruleIsMet(round.state)) round.askForReading();
  round.publish();
}

function isSettled(state: RoundState): boolean {
  if (state.closing) return state.record !== undefined;
  return !fieldsAreBehind(state) && !ruleIsMet(state);
}
