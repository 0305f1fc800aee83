import type { SubjectWiring } from './context.js';

export const wireFlows: SubjectWiring = () => [];
