import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import type { GithubClient } from './client.js';

const REMEMBERED_TREE_ENTRIES = 200_000;
const REMEMBERED_BLOB_BYTES = 32 * 1024 * 1024;
const REMEMBERED_COMMITS = 100;
const LINK_MODE = '120000';

const entrySchema = z.object({
  path: z.string(),
  mode: z.string(),
  type: z.string(),
  sha: z.string(),
  size: z.number().optional(),
});
const treeSchema = z.object({ tree: z.array(entrySchema), truncated: z.boolean().optional() });
const commitSchema = z.object({ tree: z.object({ sha: z.string() }) });
const blobSchema = z.object({ content: z.string() });

export type TreeEntry = z.infer<typeof entrySchema>;
type Tree = z.infer<typeof treeSchema>;

/** Git's name for this content, which serves as the file's revision. */
export function blobSha(bytes: Uint8Array): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

export function isFile({ type, mode }: TreeEntry): boolean {
  return type === 'blob' && mode !== LINK_MODE;
}

/** A repository's commits, trees and blobs. They never change, so each is fetched once. */
export class GitObjects {
  private readonly roots = new LRUCache<string, string>({ max: REMEMBERED_COMMITS });
  private readonly trees = new LRUCache<string, Tree>({
    maxSize: REMEMBERED_TREE_ENTRIES,
    sizeCalculation: ({ tree }) => tree.length + 1,
  });
  private readonly blobs = new LRUCache<string, Uint8Array>({
    maxSize: REMEMBERED_BLOB_BYTES,
    sizeCalculation: (bytes) => bytes.length + 1,
  });

  constructor(private readonly client: GithubClient) {}

  async rootOf(commit: string): Promise<string> {
    const path = `${this.client.repoPath}/git/commits/${commit}`;
    const root = this.roots.get(commit) ?? (await this.client.get(path, commitSchema)).tree.sha;
    this.roots.set(commit, root);
    return root;
  }

  /** What stands at `path`, or the file that stands in the way of it. */
  async lookUp(commit: string, path: string): Promise<{ entry?: TreeEntry; blocked?: boolean }> {
    let entry: TreeEntry = {
      path: '',
      mode: '040000',
      type: 'tree',
      sha: await this.rootOf(commit),
    };
    for (const name of path === '' ? [] : path.split('/')) {
      if (entry.type !== 'tree') return { blocked: true };
      const child = (await this.tree(entry.sha, false)).tree.find((each) => each.path === name);
      if (!child) return {};
      if (child.mode === LINK_MODE) {
        throw badRequest(
          'invalid_path',
          `${path} is a link or lies behind one. Use the real path.`,
        );
      }
      entry = child;
    }
    return { entry };
  }

  /** Every file below a tree, with its path from there. */
  async filesBelow(sha: string): Promise<TreeEntry[]> {
    const whole = await this.tree(sha, true);
    if (!whole.truncated) return whole.tree.filter(isFile);
    // GitHub cuts a very large tree short, but gives each of its folders.
    const children = (await this.tree(sha, false)).tree;
    const files = children.filter(isFile);
    for (const folder of children.filter(({ type }) => type === 'tree')) {
      for (const file of await this.filesBelow(folder.sha)) {
        files.push({ ...file, path: `${folder.path}/${file.path}` });
      }
    }
    return files;
  }

  async blob(sha: string): Promise<Uint8Array> {
    const known = this.blobs.get(sha);
    if (known) return Buffer.from(known);
    const { content } = await this.client.get(
      `${this.client.repoPath}/git/blobs/${sha}`,
      blobSchema,
    );
    const bytes = Buffer.from(content, 'base64');
    this.remember(bytes);
    return bytes;
  }

  remember(bytes: Uint8Array): void {
    this.blobs.set(blobSha(bytes), Buffer.from(bytes));
  }

  private async tree(sha: string, recursive: boolean): Promise<Tree> {
    const key = `${sha} ${recursive}`;
    const path = `${this.client.repoPath}/git/trees/${sha}`;
    const tree =
      this.trees.get(key) ??
      (await this.client.get(path, treeSchema, recursive ? { recursive: 1 } : {}));
    this.trees.set(key, tree);
    return tree;
  }
}
