import swagger from '@fastify/swagger';
import type { FastifyInstance, RouteOptions } from 'fastify';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { VERSION } from '../config/package.js';
import { problemSchema } from '../domain/run.js';

const problemResponse = {
  description: 'A refusal or a failure.',
  content: { 'application/problem+json': { schema: problemSchema } },
};

const postHeaders = z.object({
  'Idempotency-Key': z.string().optional().describe('A repeat with this key has no second effect.'),
  Prefer: z.string().optional().describe('`wait=N` waits up to N seconds for a run to finish.'),
});

/** Adds what all routes share, so that each route's schema states only what is its own. */
function withCommonParts(route: RouteOptions): RouteOptions['schema'] {
  const { access } = route.config ?? {};
  const own = route.schema?.response ?? { 200: z.string() };
  return {
    ...((route.method === 'POST' || route.method === 'PUT') && !access
      ? { headers: postHeaders }
      : {}),
    ...route.schema,
    ...(access ? { security: [] } : {}),
    response: { ...own, default: problemResponse },
  };
}

export async function describeRoutes(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Plenum', version: VERSION },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transform: (document) =>
      jsonSchemaTransform({ ...document, schema: withCommonParts(document.route) ?? {} }),
    transformObject: jsonSchemaTransformObject,
  });
}
