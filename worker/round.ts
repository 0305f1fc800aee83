import type { SubjectWiring } from './context.js';

export const wireRounds: SubjectWiring = () => [];
