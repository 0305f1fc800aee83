import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { makeContinueAsNewFunc, setHandler, startChild, workflowInfo } from '@temporalio/workflow';
import { conflict } from '../../domain/errors.js';
import { notReady } from '../../domain/round/opening.js';
import { takerOf } from '../../domain/round/rules/receipts.js';
import { viewOf } from '../../domain/round/view.js';
import { WORKFLOW_TASK_TIMEOUT } from '../../workflows/contracts/queues.js';
import {
  openUpdate,
  receiptQuery,
  roundQuery,
  roundWorkflowId,
} from '../../workflows/contracts/round.js';
import type { finishRound } from '../../workflows/round/closing.js';
import { continueWith, type Saved } from '../../workflows/round/live-round.js';
import { decisionRound } from '../../workflows/round/round.js';
import { convert } from './convert.js';
import { documentId } from './domain/shapes.js';
import { type RoundState, secondOf } from './domain/state.js';
import { LiveRound } from './workflows/live-round.js';
import { type Launch, type Opening, runOpening } from './workflows/opening.js';
import { atEndOfHistory } from './workflows/replay.js';
import { runRound } from './workflows/round.js';
import { type Docs, runWrapUp } from './workflows/wrap-up.js';

const KEYED_SECONDS = 25 * 60 * 60;

/** Each of these replays the old code to the end of its history, and then goes on in today's. */
export function feedbackRound(state: RoundState): Promise<void> {
  const round = new LiveRound(state);
  const saved = (): Saved => withStarters(convert(state, round.unfinished));
  const refuse = (_opening: unknown): never => {
    throw notReady();
  };
  setHandler(roundQuery, () => viewOf(saved().round));
  setHandler(receiptQuery, (id) => takerOf(saved().round, id));
  setHandler(openUpdate, refuse, { validator: refuse });
  // A round that has begun to start `wrapUpRound` only has to end.
  const handOver = atEndOfHistory(() => (round.isEnding ? undefined : saved()));
  return Promise.race([runRound(round), handOver.then((saved) => continueWith({ saved }))]);
}

export function wrapUpRound(state: RoundState): Promise<void> {
  const docs: Docs = {};
  const handOver = atEndOfHistory(() => {
    if (docs.isUnderWay) return undefined;
    const saved = convert(state);
    if (!docs.outcome) return saved;
    saved.round.settings.generateWorkflowDocs = false;
    return {
      ...saved,
      outbox: [...saved.outbox, { kind: 'link_workflow_docs' as const, outcome: docs.outcome }],
    };
  });
  return Promise.race([
    runWrapUp(state, docs),
    handOver.then(makeContinueAsNewFunc<typeof finishRound>({ workflowType: 'finishRound' })),
  ]);
}

export function openRound(opening: Opening): Promise<number | undefined> {
  const launch: Launch = {};
  const handOver = atEndOfHistory(() => (launch.isStarting ? undefined : launch));
  return Promise.race([
    runOpening(opening, launch),
    handOver.then(({ number }) => number ?? openAfresh(opening)),
  ]);
}

async function openAfresh({ document, request }: Opening): Promise<undefined> {
  const opening = { id: requestIdIn(workflowInfo().workflowId), document, request };
  try {
    await startChild(decisionRound, {
      workflowId: roundWorkflowId(document),
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
      args: [{ opening }],
      parentClosePolicy: 'ABANDON',
    });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    throw conflict(
      'round_exists',
      `Round ${documentId(document)} is open. Send the request again.`,
    );
  }
}

/** The workflows that started the round kept its opening's Idempotency-Key, and held its file. */
function withStarters(saved: Saved): Saved {
  const { parent, root = parent } = workflowInfo();
  if (parent && !parent.workflowId.startsWith('open-round:')) saved.holdId = parent.workflowId;
  if (!root?.workflowId.startsWith('open-round:')) return saved;
  const { receipts, openedAt, number } = saved.round;
  const until = secondOf(openedAt) + KEYED_SECONDS;
  saved.round.receipts = [...receipts, [requestIdIn(root.workflowId), until, number]];
  return saved;
}

function requestIdIn(openerId: string): string {
  return openerId.slice(openerId.lastIndexOf(':') + 1);
}
