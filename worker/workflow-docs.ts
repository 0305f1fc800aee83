import type { SubjectWiring } from './context.js';

export const wireWorkflowDocs: SubjectWiring = () => [];
