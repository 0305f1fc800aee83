import type { Routes } from './context.js';

export const dashboardRoutes: Routes = async () => {};
