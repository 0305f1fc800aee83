import type { Routes } from '../context.js';

export const discussionRoutes: Routes = async () => {};
