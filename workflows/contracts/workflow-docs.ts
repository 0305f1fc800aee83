import type {
  WorkflowDocsRequest,
  WorkflowDocsResult,
} from '../../domain/workflow-docs/schemas.js';

export const WORKFLOW_DOCS_WORKFLOW = 'generateWorkflowDocs';
export const WORKFLOW_DOCS_QUEUE = 'plenum-workflow-docs';

export type GenerateWorkflowDocs = (request: WorkflowDocsRequest) => Promise<WorkflowDocsResult>;
