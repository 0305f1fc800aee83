import fastifyStatic from '@fastify/static';
import { packagePath } from '../config/package.js';
import type { Routes } from './context.js';

const BUILT = packagePath('dist/web');

/** The addresses that the dashboard's router knows. Any other stays a 404. */
const PAGES = [
  '/',
  '/discussions',
  '/discussions/*',
  '/rounds',
  '/rounds/*',
  '/decisions',
  '/decisions/*',
  '/diagrams',
  '/runs/*',
  '/files/*',
  '/new',
  '/edit/*',
  '/account',
  '/sign-in',
];

export const dashboardRoutes: Routes = async (app) => {
  await app.register(fastifyStatic, { root: BUILT, serve: false });
  const open = { config: { access: 'public' }, schema: { hide: true }, logLevel: 'warn' } as const;

  for (const page of PAGES) {
    app.get(page, open, (_request, reply) => reply.sendFile('index.html'));
  }

  // An asset has its content's hash in its name, so a browser may keep it for good.
  app.get<{ Params: { name: string } }>('/assets/:name', open, (request, reply) =>
    reply.sendFile(request.params.name, `${BUILT}/assets`, { maxAge: '1y', immutable: true }),
  );
};
