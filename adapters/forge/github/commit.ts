import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import type { CommitResult, NewCommit } from '../git-host.js';
import { encodePath, type GithubClient } from './client.js';
import { refusedWith } from './failures.js';

/** A tree, a commit and the branch. */
const WRITES_PER_COMMIT = 3;
/**
 * GitHub gives the same statuses for a branch that has moved on and for a protected one. It says
 * "Reference cannot be updated" now and then, when commits follow each other quickly.
 */
const BRANCH_MOVED =
  /not a fast.forward|reference (already exists|cannot be updated)|cannot lock ref|is at \w+ but expected/i;

const created = z.object({ sha: z.string() });

/** Awaited before each commit, with the number of its requests that write. */
export type BeforeWrites = (count: number) => Promise<void>;

export async function commitTo(
  client: GithubClient,
  commit: NewCommit,
  beforeWrites?: BeforeWrites,
): Promise<CommitResult> {
  const { branch, startsFrom, parent, files } = commit;
  const refs = `${client.repoPath}/git/refs`;
  try {
    const sha = files.length > 0 ? await prepareCommit(client, commit, beforeWrites) : parent;
    // Never forced, so it fails if anyone has committed since the files were checked.
    if (startsFrom) await client.post(refs, z.object({}), { ref: `refs/heads/${branch}`, sha });
    else
      await client.patch(`${refs}/heads/${encodePath(branch)}`, z.object({}), {
        sha,
        force: false,
      });
    return 'done';
  } catch (error) {
    if (!refusedWith(error, 403, 404, 409, 422)) throw error;
    const said = String(error.problem.github_message);
    if (BRANCH_MOVED.test(said)) return 'moved';
    return {
      refused: `GitHub refuses it on ${branch} (${said}). Let Plenum push there, or set github.branch.`,
    };
  }
}

/** Makes a commit that no branch holds yet. */
async function prepareCommit(
  client: GithubClient,
  { parent, root, files, message }: NewCommit,
  beforeWrites?: BeforeWrites,
): Promise<string> {
  const blobs = files.filter(({ bytes }) => bytes && !fitsInTree(bytes));
  await beforeWrites?.(WRITES_PER_COMMIT + blobs.length);
  const entries: object[] = [];
  for (const { path, mode, bytes } of files) {
    entries.push({ path, mode, type: 'blob', ...(await contentOf(client, bytes)) });
  }
  const tree = await client.post(`${client.repoPath}/git/trees`, created, {
    base_tree: root,
    tree: entries,
  });
  const commit = await client.post(`${client.repoPath}/git/commits`, created, {
    message,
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
