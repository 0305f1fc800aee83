import { ActivityCancellationType, proxyActivities } from '@temporalio/workflow';
import type { WorkflowDocsActivities } from '../../activities/workflow-docs/activities.js';
import {
  WORKFLOW_DOCS_ACTIVITY_QUEUE,
  type GenerateWorkflowDocs,
} from '../contracts/workflow-docs.js';
import { trackProgress } from '../progress.js';
import { generate } from './generate.js';

const activities = proxyActivities<WorkflowDocsActivities>({
  taskQueue: WORKFLOW_DOCS_ACTIVITY_QUEUE,
  // A model keeps its own time limit, of an hour at most.
  startToCloseTimeout: '65m',
  heartbeatTimeout: '20s',
  // A run must not read as cancelled while its files are still being written.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  retry: { maximumAttempts: 6, maximumInterval: '1m' },
});

export const generateWorkflowDocs: GenerateWorkflowDocs = (request) =>
  generate(activities, request, trackProgress());
