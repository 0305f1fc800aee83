import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { forbidden, type PlenumError } from '../../../domain/errors.js';
import type { GithubClient } from './client.js';
import { blobSha, type GitObjects, isFile } from './objects.js';
import { type FileChange, revisionConflict } from '../../store/store.js';

const FILE_MODE = '100644';
const created = z.object({ sha: z.string() });

/** A tree, a commit and the branch. */
const WRITES_PER_COMMIT = 3;

export interface Remote {
  client: GithubClient;
  objects: GitObjects;
  /** Awaited before each commit, with the number of its requests that write. */
  beforeWrites?(count: number): Promise<void>;
}

export function writeRefused(paths: string[], reason: string): PlenumError {
  return forbidden('write_refused', `Cannot commit ${paths.join(', ')}. ${reason}`);
}

/** Makes one commit on top of `parent`, which no branch holds yet. Undefined if nothing is to do. */
export async function prepareCommit(
  { client, objects, beforeWrites }: Remote,
  parent: string,
  changes: FileChange[],
  message: string,
): Promise<string | undefined> {
  const pending: (FileChange & { mode: string })[] = [];
  for (const change of changes) {
    const { entry, blocked } = await objects.lookUp(parent, change.path);
    if (blocked || (entry && !isFile(entry))) {
      throw writeRefused([change.path], 'A folder or another file stands in its place.');
    }
    const current = entry?.sha ?? null;
    if (current === (change.bytes && blobSha(change.bytes))) continue;
    if (current !== change.revision) throw revisionConflict(change.path);
    pending.push({ ...change, mode: entry?.mode ?? FILE_MODE });
  }
  if (pending.length === 0) return undefined;
  const blobs = pending.filter(({ bytes }) => bytes && !fitsInTree(bytes));
  await beforeWrites?.(WRITES_PER_COMMIT + blobs.length);

  const entries: object[] = [];
  for (const { path, mode, bytes } of pending) {
    entries.push({ path, mode, type: 'blob', ...(await contentOf(client, bytes)) });
    if (bytes) objects.remember(bytes);
  }
  const tree = await client.post(`${client.repoPath}/git/trees`, created, {
    base_tree: await objects.rootOf(parent),
    tree: entries,
  });
  const commit = await client.post(`${client.repoPath}/git/commits`, created, {
    message: inert(message),
    tree: tree.sha,
    parents: [parent],
  });
  return commit.sha;
}

/** UTF-8 travels inside the tree, which saves a request for each file. */
function fitsInTree(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && bytes.length > 0;
}

async function contentOf(client: GithubClient, bytes: Uint8Array | null): Promise<object> {
  if (!bytes) return { sha: null };
  const buffer = Buffer.from(bytes);
  if (fitsInTree(bytes)) return { content: buffer.toString() };
  const content = buffer.toString('base64');
  return client.post(`${client.repoPath}/git/blobs`, created, { content, encoding: 'base64' });
}

/** In a commit message, `@ann` notifies a person and `fixes #12` closes an issue. */
function inert(message: string): string {
  return message.replace(/@(?=\w)|#(?=\d)|\bgh-(?=\d)|\/issues\/(?=\d)/gi, '$&\u200B');
}
