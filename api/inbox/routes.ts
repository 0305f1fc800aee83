import type { Routes } from '../context.js';

export const inboxRoutes: Routes = async () => {};
