import { z } from 'zod';
import { upstreamRefused } from '../../../domain/errors.js';
import type { Store } from '../../store/store.js';
import type { CommitResult, GitHost, NewCommit, Tree } from '../git-host.js';
import { createGitStore } from '../git-store.js';
import {
  GiteaClient,
  type GiteaEnvironment,
  type GiteaOptions,
  type GiteaSettings,
} from './client.js';
import { giteaCodeowners } from './codeowners.js';
import { InternalError, refusedWith, saidIn } from './failures.js';
import { findCommit, latestCommit, mergeBase, refAt } from './git.js';
import { listOf } from './payloads.js';

/** Awaited before each commit, with the number of its requests that write. */
type BeforeWrites = (count: number) => Promise<void>;

const blobPayload = z.object({ content: z.string().nullish(), size: z.number() });
const treePayload = z.object({
  tree: listOf(
    z.object({
      path: z.string(),
      mode: z.string(),
      type: z.string(),
      sha: z.string(),
      size: z.number().optional(),
    }),
  ),
  total_count: z.number(),
});

export function createGiteaStore(
  settings: GiteaSettings,
  env: GiteaEnvironment,
  { beforeWrites, ...options }: GiteaOptions & { beforeWrites?: BeforeWrites } = {},
): Store {
  const client = new GiteaClient(settings, env, options);
  return createGitStore(giteaHost(client, beforeWrites), settings.branch);
}

function giteaHost(client: GiteaClient, beforeWrites?: BeforeWrites): GitHost {
  return {
    codeowners: giteaCodeowners,
    defaultBranch: async () => (await client.repository()).default_branch,
    head: (branch) => refAt(client, `heads/${branch}`),
    async whyNoBranch(branch) {
      const { empty, full_name } = await client.repository();
      const detail = `${full_name} has no branch ${branch}. Check gitea.branch.`;
      return empty ? undefined : upstreamRefused('gitea_not_found', detail);
    },
    // Gitea does not give the id of a commit's tree, and takes the commit's in its place.
    rootOf: async (commit) => (await findCommit(client, commit))?.sha,
    tree: (sha, recursive) => readTree(client, sha, recursive),
    blob: (sha) => readBlob(client, sha),
    mergeBase: (base, head) => mergeBase(client, base, head),
    async modifiedAt(branch, path) {
      const last = await latestCommit(client, { sha: branch, path });
      if (!last) return undefined;
      // A commit keeps its date when it is pushed or merged much later.
      const { updated_at } = await client.repository();
      return Math.max(Date.parse(last.commit.committer.date), Date.parse(updated_at));
    },
    async commit(commit) {
      await beforeWrites?.(1);
      return commitTo(client, commit);
    },
  };
}

async function readTree(client: GiteaClient, sha: string, recursive: boolean): Promise<Tree> {
  const tree: Tree['tree'] = [];
  for (let page = 1; ; page += 1) {
    const listed = await client.get(`git/trees/${sha}`, treePayload, { recursive, page });
    tree.push(...listed.tree);
    const truncated = tree.length < listed.total_count;
    if (!truncated || listed.tree.length === 0) return { tree, truncated };
  }
}

async function readBlob(client: GiteaClient, sha: string): Promise<Uint8Array | undefined> {
  const blob = await client.find(`git/blobs/${sha}`, blobPayload).catch((error: unknown) => {
    if (!refusedWith(error, 400) || !/does not exist/.test(saidIn(error))) throw error;
  });
  if (!blob) return undefined;
  const bytes = Buffer.from(blob.content ?? '', 'base64');
  if (bytes.length === blob.size) return bytes;
  throw upstreamRefused(
    'gitea_refused',
    `Gitea does not give out a file of ${blob.size} bytes. Raise DEFAULT_MAX_BLOB_SIZE under [api] in its app.ini.`,
  );
}

/** Gitea builds on the branch as it is by then, and refuses if one of the files has changed. */
async function commitTo(client: GiteaClient, commit: NewCommit): Promise<CommitResult> {
  const { branch, startsFrom, parent, message } = commit;
  const files = commit.files.map(({ path, revision, bytes }) => ({
    operation: bytes ? (revision ? 'update' : 'create') : 'delete',
    path,
    sha: revision ?? undefined,
    content: bytes ? Buffer.from(bytes).toString('base64') : undefined,
  }));
  try {
    if (files.length === 0) {
      await client.write('POST', 'branches', { new_branch_name: branch, old_ref_name: parent });
    } else {
      const where = { branch: startsFrom ?? branch, new_branch: branch };
      await client.write('POST', 'contents', { ...where, message, files });
    }
    return 'done';
  } catch (error) {
    const isRefusal = refusedWith(error, 403, 404, 409, 422, 423);
    if (!isRefusal && !(error instanceof InternalError)) throw error;
    // Gitea has many words for a lost race, and sometimes none, so the branches must tell.
    const head = await refAt(client, `heads/${branch}`);
    const now = head ?? (startsFrom && (await refAt(client, `heads/${startsFrom}`)));
    if (!refusedWith(error, 403, 423) && (now !== parent || (startsFrom && head))) return 'moved';
    if (!isRefusal) throw error;
    return {
      refused: `Gitea refuses it on ${branch} (${saidIn(error)}). Let Plenum push there, or set gitea.branch.`,
    };
  }
}
