import {
  CancellationScope,
  condition,
  continueAsNew,
  getExternalWorkflowHandle,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import { briefOf } from '../../domain/round/brief.js';
import { documentId } from '../../domain/round/ids.js';
import { close, startFeedback } from '../../domain/round/stages.js';
import { addWarnings, type RoundState } from '../../domain/round/state.js';
import { workflowIdFor } from '../contracts/ids.js';
import { openedSignal } from '../contracts/round.js';
import { githubUntilDone } from './activities.js';
import { proposeWording, reviewByAgent } from './advice.js';
import { deliveryJobs } from './delivery.js';
import { follow, keepTime } from './following.js';
import { registerHandlers } from './handlers.js';
import { failureOf, type Job, runJobs } from './jobs.js';
import { LiveRound, now } from './live-round.js';
import { wrapUpRound } from './wrap-up.js';
import { writeFields, writeRecord } from './writing.js';

/** Far below Temporal's limits, so that a round that was not in memory is soon replayed. */
const EVENTS_PER_RUN = 1000;
const BYTES_PER_RUN = 6 * 1024 * 1024;

/** A round, from its opening to its record. The rules of its stages are in `domain/round`. */
export async function feedbackRound(state: RoundState): Promise<void> {
  const round = new LiveRound(state);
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
    if (state.record === undefined) return continueAsNew<typeof feedbackRound>(state);

    // A slow channel must not keep the document locked, so the last messages go out from a child.
    await startChild(wrapUpRound, {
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
    const { issue, warnings } = await githubUntilDone.createReviewIssue(state.uid, briefOf(state));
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
  return round.exclusively(async () => {
    if (round.state.closing) return;
    close(round.state, 'cancelled', { at: now() }, 'its workflow was cancelled');
  });
}

function historyIsLong(): boolean {
  const { historyLength, historySize, continueAsNewSuggested } = workflowInfo();
  return continueAsNewSuggested || historyLength > EVENTS_PER_RUN || historySize > BYTES_PER_RUN;
}
