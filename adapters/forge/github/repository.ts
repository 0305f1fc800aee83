import { z } from 'zod';
import type { GithubClient } from './client.js';

const repositorySchema = z.object({
  full_name: z.string(),
  default_branch: z.string(),
  archived: z.boolean().default(false),
  has_issues: z.boolean(),
  pushed_at: z.string().nullish(),
  permissions: z.object({ push: z.boolean(), pull: z.boolean() }).optional(),
});

export type Repository = z.infer<typeof repositorySchema>;

export function readRepository(client: GithubClient): Promise<Repository> {
  return client.get(client.repoPath, repositorySchema);
}
