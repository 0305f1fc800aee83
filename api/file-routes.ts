import { z } from 'zod';
import { RoundRecords } from '../adapters/store/round-records.js';
import { readExisting, type Store } from '../adapters/store/store.js';
import { kindsOf } from '../config/kinds.js';
import { detailsPath, type Kind, kindOfPath } from '../domain/document/kinds.js';
import { notFound } from '../domain/errors.js';
import { imageType } from '../domain/images.js';
import { pageOf, pageQuerySchema, pageSchema } from '../domain/page.js';
import { isPrivatePath, workspacePath } from '../domain/paths.js';
import { recordsFolder } from '../domain/round/ids.js';
import { readText } from '../domain/text.js';
import type { Routes } from './context.js';

const SERVED_SUFFIXES = ['.md', '.mmd', '.puml'];

/** An SVG that is opened by itself is a page, and must run nothing in the reader's name. */
const IMAGE_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox";

function isServed(path: string): boolean {
  const isText = SERVED_SUFFIXES.some((suffix) => path.toLowerCase().endsWith(suffix));
  return (isText || imageType(path) !== undefined) && !isPrivatePath(path);
}

/** Whoever is asked to sign a document must be able to read all of it, wherever its kind puts it. */
function isDocumentFile(kinds: Kind[], path: string): boolean {
  const beside = kindOfPath(kinds, path.replace(/[^/]*$/, 'README.md'));
  return !!kindOfPath(kinds, path) || (!!beside && detailsPath(beside.convention, path) === path);
}

/** A link gives no file that its own path would hide. */
async function mayRead(store: Store, kinds: Kind[], path: string): Promise<boolean> {
  if (!isServed(path) && !isDocumentFile(kinds, path)) return false;
  const target = (await store.targetOf?.(path)) ?? path;
  return (
    isDocumentFile(kinds, target) || (isServed(path) ? !isPrivatePath(target) : isServed(target))
  );
}

export const fileRoutes: Routes = async (app, { context }) => {
  const kinds = kindsOf(context.config);
  const { stores, docsDir } = new RoundRecords(context.store, context.config.docs_dir);

  /** A round links to its record, which a protected branch does not have yet. */
  async function bytesAt(path: string): Promise<Uint8Array> {
    for (const store of path.startsWith(`${recordsFolder(docsDir)}/`) ? stores : []) {
      const file = await store.read(path);
      if (file) return file.bytes;
    }
    return (await readExisting(context.store, path)).bytes;
  }

  app.get(
    '/v1/files',
    {
      schema: {
        tags: ['files'],
        summary: 'List the Markdown documents and generated diagrams',
        querystring: pageQuerySchema.extend({ under: z.string().optional().describe('A folder.') }),
        response: { 200: pageSchema(z.object({ path: z.string() })) },
      },
    },
    async ({ query }) => {
      const lists = await Promise.all(
        SERVED_SUFFIXES.map((suffix) => context.store.list({ under: query.under, suffix })),
      );
      const files = lists.flat().filter(({ path }) => isServed(path));
      return pageOf(files, ({ path }) => path, query);
    },
  );

  app.get(
    '/v1/files/:path',
    {
      schema: {
        tags: ['files'],
        summary: 'Read a Markdown document, a generated diagram or an image',
        params: z.object({ path: z.string() }),
      },
    },
    async (request, reply) => {
      const path = workspacePath(request.params.path);
      if (!(await mayRead(context.store, kinds, path))) {
        throw notFound(
          'file_not_served',
          'Only the documents of a kind, and images and .md, .mmd and .puml files outside hidden folders, are served. Check the path.',
        );
      }
      const [bytes, image] = [await bytesAt(path), imageType(path)];
      if (image)
        return reply.type(image).header('content-security-policy', IMAGE_POLICY).send(bytes);
      const text = readText(bytes, path);
      const type = /\.(md|markdown)$/i.test(path) ? 'text/markdown' : 'text/plain';
      return reply.type(`${type}; charset=utf-8`).send(text);
    },
  );
};
