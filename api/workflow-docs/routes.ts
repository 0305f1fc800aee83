import type { Routes } from '../context.js';

export const workflowDocsRoutes: Routes = async () => {};
