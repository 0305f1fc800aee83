import type { SubjectWiring } from './context.js';

export const wireDiscussions: SubjectWiring = () => [];
