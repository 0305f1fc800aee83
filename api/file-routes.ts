import { z } from 'zod';
import { readExisting } from '../adapters/store/store.js';
import { notFound } from '../domain/errors.js';
import { workspacePath } from '../domain/paths.js';
import { readText } from '../domain/text.js';
import type { Routes } from './context.js';

const SERVED = /\.(md|mmd|puml)$/i;
const PRIVATE = /(^|\/)(\.|node_modules\/)/;

export const fileRoutes: Routes = async (app, { context }) => {
  app.get(
    '/v1/files/:path',
    {
      schema: {
        tags: ['files'],
        summary: 'Read a Markdown document or a generated diagram',
        params: z.object({ path: z.string() }),
      },
    },
    async (request, reply) => {
      const path = workspacePath(request.params.path);
      if (!SERVED.test(path) || PRIVATE.test(path)) {
        throw notFound(
          'file_not_served',
          'Only .md, .mmd and .puml files outside hidden folders are served. Check the path.',
        );
      }
      const text = readText((await readExisting(context.store, path)).bytes, path);
      const type = /\.md$/i.test(path) ? 'text/markdown' : 'text/plain';
      return reply.type(`${type}; charset=utf-8`).send(text);
    },
  );
};
