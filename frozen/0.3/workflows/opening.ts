import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import {
  condition,
  getExternalWorkflowHandle,
  setHandler,
  sleep,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import { conflict } from '../../../domain/errors.js';
import type { OpenRoundRequest } from '../../../domain/round/requests.js';
import { documentId, type DocumentName } from '../domain/shapes.js';
import { type RoundState } from '../domain/state.js';
import { problemOf } from '../../../workflows/contracts/failures.js';
import { WORKFLOW_TASK_TIMEOUT } from '../../../workflows/contracts/queues.js';
import { releaseSignal } from '../../../workflows/contracts/round.js';
import { openedSignal, type RoundMemo } from './contracts.js';
import { past, type Prepared } from './activities.js';
import { failureOf } from './jobs.js';
import { memoOf } from './live-round.js';
import { halt, isPastHistory } from './replay.js';

const MAX_TRIES = 60;

export interface Opening {
  document: DocumentName;
  request: OpenRoundRequest;
}

/** How far the start of the round has got. It has a `number` once its workflow runs. */
export interface Launch {
  isStarting?: boolean;
  number?: number;
}

/** Opens a round, or does with an open one what `on_existing` says. Gives the round's number. */
export async function runOpening(opening: Opening, progress: Launch): Promise<number> {
  let replaced: Prepared['existing'];
  for (let tries = 0; tries < MAX_TRIES; tries += 1) {
    if (tries > 1) await sleep('1s');
    const request = { ...opening.request, ...(replaced && { force: true }) };
    const { state, existing, fileLock } = await past.prepareRound();
    if (!existing) {
      if (isPastHistory()) return halt();
      state.replaces ??= replaced?.issue?.number;
      const started = fileLock
        ? await launch(
            'holdFile',
            state,
            fileLock,
            { heldBy: documentId(state.document) },
            progress,
          )
        : await launchRound(state, progress);
      if (started) return state.number;
    } else if (request.on_existing === 'reuse') {
      if (await tell()) return existing.number;
    } else if (await tell()) replaced = existing;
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
  const released = new Promise<void>((release) => setHandler(releaseSignal, release));
  await Promise.race([round.ended, released]);
}

function launchRound(state: RoundState, progress: Launch = {}): ReturnType<typeof launch> {
  return launch(
    'feedbackRound',
    state,
    `round:${documentId(state.document)}`,
    memoOf(state),
    progress,
  );
}

/** Starts a workflow and waits until it says that the round is open. Undefined if its id is taken. */
async function launch(
  workflow: string,
  state: RoundState,
  workflowId: string,
  round: RoundMemo,
  progress: Launch,
): Promise<{ ended: Promise<void> } | undefined> {
  let opened = false;
  setHandler(openedSignal, () => void (opened = true));
  progress.isStarting = true;
  try {
    const child = await startChild(workflow, {
      workflowId,
      args: [state],
      memo: { round },
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
      parentClosePolicy: 'ABANDON',
    });
    Object.assign(progress, { isStarting: false, number: state.number });
    const ended = child.result();
    await Promise.race([ended, condition(() => opened)]);
    return { ended };
  } catch (error) {
    progress.isStarting = false;
    if (error instanceof WorkflowExecutionAlreadyStartedError) return undefined;
    throw error;
  }
}

/** False if the open round is not yet, or no longer, able to take an act. */
async function tell(): Promise<boolean> {
  try {
    return await past.actOnRound();
  } catch (error) {
    if (['round_opening', 'round_closed'].includes(problemOf(error)?.code ?? '')) return false;
    throw error;
  }
}
