import type { Routes } from '../context.js';

export const roundRoutes: Routes = async () => {};
