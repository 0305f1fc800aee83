import type {
  WorkflowDocsRequest,
  WorkflowDocsResult,
} from '../../domain/workflow-docs/schemas.js';
import { MAIN_QUEUE } from './queues.js';

export const WORKFLOW_DOCS_WORKFLOW = 'generateWorkflowDocs';
export const WORKFLOW_DOCS_QUEUE = MAIN_QUEUE;

/** The activities can take minutes, and must not crowd the main queue. */
export const WORKFLOW_DOCS_ACTIVITY_QUEUE = 'plenum-workflow-docs';

export type GenerateWorkflowDocs = (request: WorkflowDocsRequest) => Promise<WorkflowDocsResult>;
