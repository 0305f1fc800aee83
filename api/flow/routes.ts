import type { Routes } from '../context.js';

export const flowRoutes: Routes = async () => {};
