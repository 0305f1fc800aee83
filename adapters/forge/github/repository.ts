import { z } from 'zod';
import type { GithubClient, Query } from './client.js';
import { refusedWith } from './failures.js';

const repositorySchema = z.object({
  full_name: z.string(),
  default_branch: z.string(),
  archived: z.boolean().default(false),
  private: z.boolean().default(false),
  has_issues: z.boolean(),
  pushed_at: z.string().nullish(),
  permissions: z.object({ push: z.boolean(), pull: z.boolean() }).optional(),
});

const comparisonSchema = z.object({ merge_base_commit: z.object({ sha: z.string() }) });

export type Repository = z.infer<typeof repositorySchema>;

export function readRepository(client: GithubClient): Promise<Repository> {
  return client.get(client.repoPath, repositorySchema);
}

/** Reads a path within the repository. Undefined if the repository has no such thing. */
export async function findInRepository<Data>(
  client: GithubClient,
  path: string,
  schema: z.ZodType<Data>,
  query?: Query,
): Promise<Data | undefined> {
  try {
    return await client.get(`${client.repoPath}/${path}`, schema, query);
  } catch (error) {
    if (!refusedWith(error, 404, 409, 410)) throw error;
    // A repository that is out of reach answers 404 too, and must not read as empty.
    await readRepository(client);
    return undefined;
  }
}

export async function mergeBaseOf(
  client: GithubClient,
  base: string,
  head: string,
): Promise<string | undefined> {
  const path = `compare/${base}...${head}`;
  const comparison = await findInRepository(client, path, comparisonSchema, { per_page: 1 });
  return comparison?.merge_base_commit.sha;
}
