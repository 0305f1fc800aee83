import { createReadStream } from 'node:fs';
import fastifyStatic from '@fastify/static';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { packagePath } from '../config/package.js';
import { hasCode } from '../domain/errors.js';
import { problemOf } from '../workflows/contracts/failures.js';
import type { Routes } from './context.js';

const BUILT = packagePath('dist/web');

/** The addresses that the dashboard's router knows. Any other gets the status 404. */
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

/** Without a token, the guard refuses an unknown address before the router can. */
export function isLostBrowser(error: FastifyError, request: FastifyRequest): boolean {
  if (request.method !== 'GET' || !request.headers.accept?.includes('text/html')) return false;
  if (hasCode(error, 'FST_ERR_BAD_URL', 'route_not_found')) return true;
  return request.is404 && problemOf(error)?.status === 401;
}

/** No hook runs for a malformed address, so this sets the page's policy itself. */
export function sendNoSuchPage(
  reply: FastifyReply,
  policy: Record<string, string[]>,
): FastifyReply {
  const directives = Object.entries(policy).map(([name, sources]) => [name, ...sources].join(' '));
  return reply
    .code(404)
    .removeHeader('www-authenticate')
    .headers({ 'content-security-policy': directives.join(';'), vary: 'accept' })
    .type('text/html; charset=utf-8')
    .send(createReadStream(`${BUILT}/index.html`));
}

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
