import type { SubjectWiring } from './context.js';

export const wireInbox: SubjectWiring = () => [];
