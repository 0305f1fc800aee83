import {
  CancellationScope,
  condition,
  continueAsNew,
  getExternalWorkflowHandle,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import { documentId } from '../domain/shapes.js';
import { close, startFeedback } from '../domain/stages.js';
import { addWarnings } from '../domain/state.js';
import { workflowIdFor } from '../../../workflows/contracts/ids.js';
import { openedSignal } from './contracts.js';
import { past } from './activities.js';
import { proposeWording, reviewByAgent } from './advice.js';
import { deliveryJobs } from './delivery.js';
import { follow, keepTime } from './following.js';
import { registerHandlers } from './handlers.js';
import { failureOf, type Job, runJobs } from './jobs.js';
import { type LiveRound, now } from './live-round.js';
import { halt, isPastHistory } from './replay.js';
import { writeFields, writeRecord } from './writing.js';

/** Far below Temporal's limits, so that a round that was not in memory is soon replayed. */
const EVENTS_PER_RUN = 1000;
const BYTES_PER_RUN = 6 * 1024 * 1024;

export async function runRound(round: LiveRound): Promise<void> {
  const { state } = round;
  registerHandlers(round);
  if (state.stage === 'opening') await open(round);

  // Cancelling the workflow, as in the Temporal UI, cancels the round and still leaves a record.
  CancellationScope.current().cancelRequested.catch(() => cancel(round));
  await CancellationScope.nonCancellable(async () => {
    await runJobs(state, jobsOf(round), {
      until: () => condition(() => state.record !== undefined || historyIsLong()),
      afterStep: () => round.publish(),
    });
    await round.windDown();
    if (isPastHistory()) return halt();
    if (state.record === undefined) return continueAsNew(state);
    round.isEnding = true;

    // A slow channel must not keep the document locked, so the last messages go out from a child.
    await startChild('wrapUpRound', {
      workflowId: workflowIdFor('round-end', documentId(state.document), state.uid),
      args: [state],
      parentClosePolicy: 'ABANDON',
    });
  });
}

/** If GitHub refuses the issue, the workflow fails, and nothing of the round is left. */
async function open(round: LiveRound): Promise<void> {
  const { state } = round;
  const adopted = state.issue !== null;
  if (!adopted && state.settings.channels.includes('issue')) {
    const { issue, warnings } = await past.createReviewIssue();
    state.issue = issue;
    addWarnings(state, warnings);
  }
  startFeedback(state);
  state.pending.issueEdit = adopted;
  // If this fails, its job tries again.
  await failureOf(() => writeFields(state).step(0));
  round.publish();
  const opener = workflowInfo().parent?.workflowId;
  if (opener) await failureOf(() => getExternalWorkflowHandle(opener).signal(openedSignal));
}

function jobsOf(round: LiveRound): Job[] {
  const { state } = round;
  return [
    keepTime(round),
    follow(round),
    writeFields(state),
    writeRecord(state),
    proposeWording(state),
    ...state.pending.agents.map((agent) => reviewByAgent(state, agent)),
    ...deliveryJobs(state, () => round.askForReading()),
  ];
}

function cancel(round: LiveRound): Promise<void> {
  const closeRound = async (): Promise<void> => {
    if (round.state.closing) return;
    close(round.state, 'cancelled', { at: now() }, 'its workflow was cancelled');
  };
  // Past the history, an act that is under way never ends, so there is no waiting for it.
  return isPastHistory() ? closeRound() : round.exclusively(closeRound);
}

function historyIsLong(): boolean {
  const { historyLength, historySize, continueAsNewSuggested } = workflowInfo();
  return continueAsNewSuggested || historyLength > EVENTS_PER_RUN || historySize > BYTES_PER_RUN;
}
