import { z } from 'zod';
import { DiscussionReader } from '../../adapters/store/discussions.js';
import { readExisting } from '../../adapters/store/store.js';
import { discussionSettings } from '../../config/discussions.js';
import { discussionPath } from '../../domain/discussion/paths.js';
import type { ApiContext } from '../context.js';

export const tags = ['discussions'];
export const params = z.object({ path: z.string().describe('In the workspace, URL-encoded.') });

export function readerOf({ store, config }: ApiContext): DiscussionReader {
  return new DiscussionReader(store, discussionSettings(config));
}

/** Refuses a missing or unreadable file, or a broken template, before any workflow starts. */
export async function usablePath(context: ApiContext, written: string): Promise<string> {
  const path = discussionPath(written);
  await readerOf(context).open(await readExisting(context.store, path));
  return path;
}
