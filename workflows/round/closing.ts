import { CancellationScope, condition, executeChild, log, startChild } from '@temporalio/workflow';
import type { WorkflowDocsOutcome } from '../../domain/round/effects.js';
import { awaitsFields, nextIn } from '../../domain/round/outbox.js';
import { recordsMerge } from '../../domain/round/pull-state.js';
import { versionsOf } from '../../domain/round/versions.js';
import { failureOf, problemOf, reasonOf } from '../contracts/failures.js';
import { workflowIdFor } from '../contracts/ids.js';
import { scopedId } from '../contracts/round.js';
import {
  type GenerateWorkflowDocs,
  WORKFLOW_DOCS_QUEUE,
  WORKFLOW_DOCS_WORKFLOW,
} from '../contracts/workflow-docs.js';
import { triedEightTimes, triedThreeTimes } from './activities.js';
import { deliverRest } from './delivery.js';
import { type Job, runJobs } from './jobs.js';
import { continueWith, LiveRound, type Saved } from './live-round.js';
import { releaseHold } from './opening.js';
import { remindLater } from './postponement.js';
import { startFollowing } from './pulls.js';

export function record(round: LiveRound): Promise<void> {
  const isRecorded = (): boolean => round.state.record !== undefined;
  // What the record tells of must be in its files first.
  const awaitsFiles = ({ outbox }: Saved): boolean =>
    awaitsFields(outbox) || nextIn(outbox, 'keep_text') !== undefined;
  const trouble = 'The record could not be stored, so the round cannot close yet';
  const job: Job = {
    trouble,
    isDue: () => !isRecorded() && !awaitsFiles(round.saved),
    async step(failures) {
      // The folder that refused both may be back, and the record should then say so.
      const refused = nextIn(round.saved.outbox, 'write_fields');
      if (failures > 0 && refused?.kind === 'write_fields') {
        round.post([{ ...refused, refusals: undefined }]);
        await condition(() => !awaitsFiles(round.saved));
      }
      // The record names the text that the round ends on, also after an edit that no poll has seen.
      const failure = await failureOf(() => round.takeInTurn({ kind: 'document_touched' }));
      // A document that can never be read must not keep its round from closing.
      if (failure && !problemOf(failure)) throw failure;
      const { [trouble]: _passing, ...warnings } = round.state.warnings;
      const place = await triedThreeTimes.writeRoundRecord({ ...round.state, warnings });
      round.note({ kind: 'recorded', ...place });
    },
  };
  return runJobs(round, [job], () => condition(isRecorded));
}

/** A slow channel must not keep the document locked, so the last messages go out from a child. */
export function leave(round: LiveRound): Promise<void> {
  return CancellationScope.nonCancellable(async () => {
    const { document, uid } = round.state;
    await startChild(finishRound, {
      workflowId: workflowIdFor('round-end', scopedId(document), uid),
      args: [{ ...round.saved, round: { ...round.state, history: [], receipts: [] } }],
      parentClosePolicy: 'ABANDON',
    });
    await releaseHold(round);
    await round.windDown();
    const { successor: opening } = round.saved;
    if (opening) await continueWith({ opening, receipts: round.state.receipts });
  });
}

/** What follows a stored record: the venue closes, people are told, workflow docs are made. */
export async function finishRound(saved: Saved): Promise<void> {
  const outbox = saved.outbox.filter(({ kind }) => kind !== 'assign' && kind !== 'show_findings');
  const round = new LiveRound({ ...saved, outbox, round: { ...saved.round, warnings: {} } });
  if (round.state.venue) round.post([{ kind: 'show' }]);
  await remindLater(saved);
  await deliverRest(round, async () => {
    await followAgain(round);
    const outcome = await documentWorkflows(round);
    if (outcome) round.post([{ kind: 'link_workflow_docs', outcome }]);
  });
  const kept = versionsOf(round.state)?.map(({ revision }) => revision);
  await triedEightTimes.releaseSnapshotsOfRound(round.head, kept);
}

/** What happened on the pull request while its round was closing may call for the next round. */
async function followAgain({ state }: LiveRound): Promise<void> {
  if (state.venue?.kind !== 'pull_request' || recordsMerge(state.closing?.outcome)) return;
  await startFollowing({ number: state.venue.number, repository: state.document.repository });
}

async function documentWorkflows({ state }: LiveRound): Promise<WorkflowDocsOutcome | undefined> {
  const { settings, closing, document, uid } = state;
  const approvesPrd = closing?.outcome === 'approved' && document.type === 'prd';
  if (!settings.generateWorkflowDocs || !approvesPrd) return undefined;
  try {
    const { paths } = await executeChild<GenerateWorkflowDocs>(WORKFLOW_DOCS_WORKFLOW, {
      workflowId: workflowIdFor('workflow-docs', document.path, uid),
      taskQueue: WORKFLOW_DOCS_QUEUE,
      args: [{ prd: document.path }],
    });
    return { paths: paths.slice(0, 2) };
  } catch (error) {
    log.warn('No workflow docs were generated', { reason: reasonOf(error) });
    return { failure: reasonOf(error) };
  }
}
