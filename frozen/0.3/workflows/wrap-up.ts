import { condition, executeChild, log } from '@temporalio/workflow';
import type { RoundState } from '../domain/state.js';
import { reasonOf } from '../../../workflows/contracts/failures.js';
import { workflowIdFor } from '../../../workflows/contracts/ids.js';
import {
  type GenerateWorkflowDocs,
  WORKFLOW_DOCS_QUEUE,
  WORKFLOW_DOCS_WORKFLOW,
} from '../../../workflows/contracts/workflow-docs.js';
import { past } from './activities.js';
import { deliveryJobs } from './delivery.js';
import { failureOf, runJobs } from './jobs.js';
import { halt, isPastHistory } from './replay.js';

const LONGEST_DELIVERY = '2 days';

/** How far the workflow docs have got. */
export interface Docs {
  isUnderWay?: boolean;
  outcome?: { paths: string[] } | { failure: string };
}

/** What follows a stored record: the issue closes, people are told, workflow docs are made. */
export async function runWrapUp(state: RoundState, docs: Docs): Promise<void> {
  state.pending.issueEdit = true;
  state.pending.assignees = [];
  await Promise.all([deliver(state), documentWorkflows(state, docs)]);
  await past.releaseRoundSnapshots();
}

async function deliver(state: RoundState): Promise<void> {
  const jobs = deliveryJobs(state);
  // The record is final, so warnings from here on can only go to the log.
  state.warnings = {};
  await runJobs(state, jobs, {
    until: () => condition(() => jobs.every((job) => !job.isDue()), LONGEST_DELIVERY),
  });
  for (const warning of Object.values(state.warnings)) log.warn(warning);
}

async function documentWorkflows(state: RoundState, docs: Docs): Promise<void> {
  const { settings, closing, document, issue, uid } = state;
  const approvesPrd = closing?.outcome === 'approved' && document.type === 'prd';
  if (!settings.generateWorkflowDocs || !approvesPrd) return;
  if (isPastHistory()) return halt();
  docs.isUnderWay = true;
  let paths: string[] = [];
  const failure = await failureOf(async () => {
    ({ paths } = await executeChild<GenerateWorkflowDocs>(WORKFLOW_DOCS_WORKFLOW, {
      workflowId: workflowIdFor('workflow-docs', document.path, uid),
      taskQueue: WORKFLOW_DOCS_QUEUE,
      args: [{ prd: document.path }],
    }));
  });
  if (failure) log.warn('No workflow docs were generated', { reason: reasonOf(failure) });
  docs.isUnderWay = false;
  docs.outcome = failure ? { failure: reasonOf(failure) } : { paths: paths.slice(0, 2) };
  if (!issue) return;
  await failureOf(() => past.linkWorkflowDocs());
}
