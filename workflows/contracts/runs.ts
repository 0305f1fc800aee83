import { defineQuery } from '@temporalio/workflow';
import type { Progress, RunKind } from '../../domain/run.js';
import { WORKFLOW_TASK_TIMEOUT } from './queues.js';

export interface WorkflowPlan {
  workflowType: string;
  /** Also the lock: a second workflow of this id is refused while the first one runs. */
  workflowId: string;
  taskQueue: string;
  args: unknown[];
  /** One line for the Temporal UI. */
  summary: string;
}

export interface RunPlan extends WorkflowPlan {
  kind: RunKind;
  subject?: string | undefined;
}

export interface RunAddress {
  workflowId: string;
  runId: string;
}

/** The memo key that marks a workflow as a run, and gives its kind. */
export const RUN_KIND = 'run_kind';
export const RUN_SUBJECT = 'run_subject';

interface RunOptions extends Pick<RunPlan, 'workflowId' | 'taskQueue' | 'args'> {
  staticSummary: string;
  memo: { [RUN_KIND]: RunKind; [RUN_SUBJECT]?: string };
  workflowTaskTimeout: typeof WORKFLOW_TASK_TIMEOUT;
}

/** How a run starts, whether from the API or as a child. */
export function runOptions({
  workflowId,
  taskQueue,
  args,
  summary,
  kind,
  subject,
}: RunPlan): RunOptions {
  return {
    workflowId,
    taskQueue,
    args,
    staticSummary: summary,
    memo: { [RUN_KIND]: kind, ...(subject && { [RUN_SUBJECT]: subject }) },
    workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
  };
}

/** The steps of a run so far, from the given index on. */
export const progressQuery = defineQuery<Progress[], [from: number]>('progress');
