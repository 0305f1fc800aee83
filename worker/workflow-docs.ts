import { cancellationSignal } from '@temporalio/activity';
import { workflowDocsActivities } from '../activities/workflow-docs/activities.js';
import { WORKFLOW_DOCS_ACTIVITY_QUEUE } from '../workflows/contracts/workflow-docs.js';
import type { SubjectWiring } from './context.js';
import { createModels } from './participants.js';

export const wireWorkflowDocs: SubjectWiring = ({ config, env, store }) => [
  {
    taskQueue: WORKFLOW_DOCS_ACTIVITY_QUEUE,
    activities: workflowDocsActivities({
      store,
      models: createModels(config, env),
      timeZone: config.time_zone,
      signal: cancellationSignal,
    }),
    runsWorkflows: false,
    options: { maxConcurrentActivityTaskExecutions: 4 },
  },
];
