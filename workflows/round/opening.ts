import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import {
  condition,
  getExternalWorkflowHandle,
  setHandler,
  sleep,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import type { Opening, Prepared } from '../../activities/round/opening.js';
import { conflict } from '../../domain/errors.js';
import type { Act } from '../../domain/round/acts.js';
import { documentId } from '../../domain/round/ids.js';
import { rosterOf, type RoundState } from '../../domain/round/state.js';
import { problemOf } from '../contracts/failures.js';
import { WORKFLOW_TASK_TIMEOUT } from '../contracts/queues.js';
import { openedSignal, type RoundMemo, roundWorkflowId } from '../contracts/round.js';
import { persistently } from './activities.js';
import { failureOf } from './jobs.js';
import { memoOf } from './live-round.js';
import { feedbackRound } from './round.js';

const MAX_TRIES = 60;

/** Opens a round, or does with an open one what `on_existing` says. Gives the round's number. */
export async function openRound(opening: Opening): Promise<number> {
  const ifUndecided = opening.request.if_undecided;
  let replaced: Prepared['existing'];
  for (let tries = 0; tries < MAX_TRIES; tries += 1) {
    if (tries > 1) await sleep('1s');
    const request = { ...opening.request, ...(replaced && { force: true }) };
    const { state, existing, fileLock } = await persistently.prepareRound({ ...opening, request });
    if (!existing) {
      state.replaces ??= replaced?.issue?.number;
      const started = fileLock
        ? await launch(holdFile, state, fileLock, { heldBy: documentId(state.document) })
        : await launchRound(state);
      if (started) return state.number;
    } else if (request.on_existing === 'reuse') {
      const act: Act = {
        kind: 'reuse',
        period: state.period,
        roster: rosterOf(state),
        ifUndecided,
      };
      if (await tell(state, act)) return existing.number;
    } else if (await tell(state, { kind: 'replace', ifUndecided })) replaced = existing;
  }
  throw conflict(
    'round_exists',
    `Round ${documentId(opening.document)} is still opening or closing. See its warnings, and try again.`,
  );
}

/**
 * A file outside its key's usual place could be opened under a second key. This workflow holds the
 * id that stands for the file for as long as the round runs.
 */
export async function holdFile(state: RoundState): Promise<void> {
  const round = await launchRound(state);
  if (!round) throw conflict('round_exists', `Round ${documentId(state.document)} is open.`);
  const opener = workflowInfo().parent?.workflowId;
  if (opener) await failureOf(() => getExternalWorkflowHandle(opener).signal(openedSignal));
  await round.ended;
}

function launchRound(state: RoundState): ReturnType<typeof launch> {
  return launch(feedbackRound, state, roundWorkflowId(state.document), memoOf(state));
}

/** Starts a workflow and waits until it says that the round is open. Undefined if its id is taken. */
async function launch(
  workflow: (state: RoundState) => Promise<void>,
  state: RoundState,
  workflowId: string,
  round: RoundMemo,
): Promise<{ ended: Promise<void> } | undefined> {
  let opened = false;
  setHandler(openedSignal, () => void (opened = true));
  try {
    const child = await startChild(workflow, {
      workflowId,
      args: [state],
      memo: { round },
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
      parentClosePolicy: 'ABANDON',
    });
    const ended = child.result();
    await Promise.race([ended, condition(() => opened)]);
    return { ended };
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return undefined;
    throw error;
  }
}

/** False if the open round is not yet, or no longer, able to take an act. */
async function tell({ document, openedBy }: RoundState, act: Act): Promise<boolean> {
  try {
    return await persistently.actOnRound(document, act, openedBy, workflowInfo().runId);
  } catch (error) {
    if (['round_opening', 'round_closed'].includes(problemOf(error)?.code ?? '')) return false;
    throw error;
  }
}
