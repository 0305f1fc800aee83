import { z } from 'zod';
import { upstreamRefused } from '../../../domain/errors.js';
import type { Store } from '../../store/store.js';
import type { GitHost } from '../git-host.js';
import { createGitStore } from '../git-store.js';
import {
  createGithubClient,
  encodePath,
  type GithubClient,
  type GithubOptions,
  type GithubSettings,
} from './client.js';
import { type BeforeWrites, commitTo } from './commit.js';
import type { GithubEnvironment } from './credentials.js';
import { refusedWith } from './failures.js';
import { findInRepository, mergeBaseOf, readRepository } from './repository.js';

const withSha = z.object({ sha: z.string() });
const refSchema = z.object({ object: withSha });
const commitSchema = z.object({ tree: withSha });
const blobSchema = z.object({ content: z.string() });
const treeSchema = z.object({
  tree: z.array(
    withSha.extend({
      path: z.string(),
      mode: z.string(),
      type: z.string(),
      size: z.number().optional(),
    }),
  ),
  truncated: z.boolean().optional(),
});
const commitsSchema = z.array(
  z.object({ commit: z.object({ committer: z.object({ date: z.string() }) }) }),
);

export function createGithubStore(
  settings: GithubSettings,
  env: GithubEnvironment,
  { beforeWrites, ...options }: GithubOptions & { beforeWrites?: BeforeWrites } = {},
): Store {
  const client = createGithubClient(settings, env, options);
  return createGitStore(githubHost(client, beforeWrites), settings.branch);
}

function githubHost(client: GithubClient, beforeWrites?: BeforeWrites): GitHost {
  const { repoPath } = client;
  const refOf = (branch: string): string => `git/ref/heads/${encodePath(branch)}`;
  return {
    defaultBranch: async () => (await readRepository(client)).default_branch,
    head: async (branch) => (await findInRepository(client, refOf(branch), refSchema))?.object.sha,
    async whyNoBranch(branch) {
      const isMissing = await client.get(`${repoPath}/${refOf(branch)}`, refSchema).then(
        () => false,
        (error: unknown) => {
          // An empty repository answers 409.
          if (!refusedWith(error, 404, 409)) throw error;
          return refusedWith(error, 404);
        },
      );
      if (!isMissing) return undefined;
      const { full_name } = await readRepository(client);
      const detail = `${full_name} has no branch ${branch}. Check github.branch.`;
      return upstreamRefused('github_not_found', detail);
    },
    rootOf: async (commit) =>
      (await findInRepository(client, `git/commits/${commit}`, commitSchema))?.tree.sha,
    tree: (sha, recursive) =>
      client.get(`${repoPath}/git/trees/${sha}`, treeSchema, recursive ? { recursive: 1 } : {}),
    async blob(sha) {
      const blob = await findInRepository(client, `git/blobs/${sha}`, blobSchema);
      return blob && Buffer.from(blob.content, 'base64');
    },
    mergeBase: (base, head) => mergeBaseOf(client, base, head),
    async modifiedAt(branch, path) {
      const query = { path, sha: branch, per_page: 1 };
      const [last] = await client.get(`${repoPath}/commits`, commitsSchema, query);
      if (!last) return undefined;
      // A commit keeps its date when it is pushed or merged much later.
      const { date } = last.commit.committer;
      const { pushed_at } = await readRepository(client);
      return Math.max(Date.parse(date), Date.parse(pushed_at ?? date));
    },
    commit: (commit) => commitTo(client, commit, beforeWrites),
  };
}
