import { setHandler } from '@temporalio/workflow';
import { unavailable } from '../../../domain/errors.js';
import { notReady } from '../../../domain/round/opening.js';
import { needsUndecided } from '../domain/acts.js';
import { fieldsAreBehind } from '../domain/content.js';
import { carryComment } from '../domain/issue-reading.js';
import { isImmediate } from '../domain/perform.js';
import { forgetRequest, isRepeat, rememberRequest } from '../domain/repeats.js';
import { ruleIsMet } from '../domain/stages.js';
import { directOrigin, type RoundState } from '../domain/state.js';
import { type ActRequest, actUpdate, nudgeSignal, readDocumentUpdate } from './contracts.js';
import { type LiveRound, now } from './live-round.js';
import { halt, isPastHistory } from './replay.js';

export function registerHandlers(round: LiveRound): void {
  const { state } = round;
  // Replay runs no validator. A new request is turned away, and its sender tries the next run.
  const validator = (_request: ActRequest): void => {
    throw notReady();
  };
  setHandler(actUpdate, (request) => takeAct(round, request), { validator });
  setHandler(
    readDocumentUpdate,
    async () => {
      await round.exclusively(() => round.readDocument());
      afterChange(round);
    },
    {
      validator: () => {
        throw notReady();
      },
    },
  );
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
    if (isPastHistory()) return halt();
    // Remembered first, since a repeat may arrive in the same workflow task.
    rememberRequest(state, request, now());
    const { unfinished } = round;
    unfinished.requests.push(requestId);
    try {
      await round.perform(act, directOrigin(state, author, now()));
    } catch (error) {
      forgetRequest(state, requestId);
      throw error;
    } finally {
      unfinished.requests = unfinished.requests.filter((id) => id !== requestId);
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
