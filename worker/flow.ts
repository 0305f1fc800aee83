import { cancellationSignal } from '@temporalio/activity';
import { flowActivities } from '../activities/flow/activities.js';
import { FLOW_ACTIVITY_QUEUE } from '../workflows/contracts/flow.js';
import type { SubjectWiring } from './context.js';

export const wireFlows: SubjectWiring = ({ store, workspace }) => [
  {
    taskQueue: FLOW_ACTIVITY_QUEUE,
    activities: flowActivities({ store, workspace, signal: cancellationSignal }),
    runsWorkflows: false,
    // Each one runs a type checker, which can take a gigabyte.
    options: { maxConcurrentActivityTaskExecutions: 2 },
  },
];
