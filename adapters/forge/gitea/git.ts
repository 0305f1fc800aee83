import { z } from 'zod';
import { instant } from '../stamps.js';
import { encodePath, type GiteaClient } from './client.js';

const WITHOUT_DETAILS = { stat: false, files: false, verification: false };

const withSha = z.object({ sha: z.string() });
const refPayload = z.object({ ref: z.string(), object: withSha });
const commitPayload = withSha.extend({
  parents: z.array(withSha),
  commit: z.object({ committer: z.object({ date: instant }) }),
});

type Commit = z.infer<typeof commitPayload>;

/** The commits of all refs whose names start like this, such as `pull`, by their full names. */
export async function refsUnder(client: GiteaClient, prefix: string): Promise<Map<string, string>> {
  const schema = z.union([z.array(refPayload), refPayload.transform((ref) => [ref])]);
  const refs = (await client.find(`git/refs/${encodePath(prefix)}`, schema)) ?? [];
  return new Map(refs.map(({ ref, object }) => [ref, object.sha]));
}

export async function refAt(client: GiteaClient, name: string): Promise<string | undefined> {
  return (await refsUnder(client, name)).get(`refs/${name}`);
}

export function findCommit(client: GiteaClient, sha: string): Promise<Commit | undefined> {
  return client.find(`git/commits/${sha}`, commitPayload, WITHOUT_DETAILS);
}

/** The latest commit from `sha` back that fits the filter. */
export async function latestCommit(
  client: GiteaClient,
  filter: { sha: string; path?: string; not?: string },
): Promise<Commit | undefined> {
  const query = { ...filter, ...WITHOUT_DETAILS, limit: 1 };
  return (await client.find('commits', z.array(commitPayload), query))?.[0];
}

/** Gitea has no route for this. It is a parent of one of the commits that only `head` has. */
export async function mergeBase(
  client: GiteaClient,
  base: string,
  head: string,
): Promise<string | undefined> {
  const ends = await Promise.all([base, head].map((sha) => findCommit(client, sha)));
  if (ends.includes(undefined)) return undefined;
  const query = { sha: head, not: base, ...WITHOUT_DETAILS };
  const { items } = await client.list('commits', commitPayload, query);
  if (items.length === 0) return head;
  const own = new Set(items.map(({ sha }) => sha));
  const parents = new Set(items.flatMap((commit) => commit.parents.map(({ sha }) => sha)));
  // Each merge of the base into the branch has left one, and the latest holds all the others.
  let best: string | undefined;
  for (const candidate of [...parents].filter((sha) => !own.has(sha))) {
    if (!best || !(await latestCommit(client, { sha: best, not: candidate }))) best = candidate;
  }
  return best;
}
