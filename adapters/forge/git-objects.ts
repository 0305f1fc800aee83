import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { badRequest, notFound, type PlenumError, tooLarge } from '../../domain/errors.js';
import { type FileEntry, revisionGone } from '../store/store.js';
import type { GitHost, Tree, TreeEntry } from './git-host.js';
import { Memory } from './remembered.js';

const REMEMBERED_TREE_ENTRIES = 200_000;
const REMEMBERED_BLOB_BYTES = 32 * 1024 * 1024;
const REMEMBERED_COMMITS = 5000;
const CONCURRENT_REQUESTS = 8;
const LINK_MODE = '120000';
const OBJECT_ID = /^[0-9a-f]{40}([0-9a-f]{24})?$/;

/** Git's name for this content, which serves as the file's revision. `like` is any id beside it. */
export function blobSha(bytes: Uint8Array, like = ''): string {
  const hash = createHash(like.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

export function isFile({ type, mode }: TreeEntry): boolean {
  return type === 'blob' && mode !== LINK_MODE;
}

export function commitGone(detail: string): PlenumError {
  return notFound('commit_gone', detail);
}

/** A repository's commits, trees and blobs. They never change, so each is fetched once. */
export class GitObjects {
  private readonly roots = new Memory<string>(REMEMBERED_COMMITS);
  private readonly mergeBases = new Memory<string>(REMEMBERED_COMMITS);
  private readonly trees = new Memory<Tree>(REMEMBERED_TREE_ENTRIES, ({ tree }) => tree.length);
  private readonly blobs = new Memory<Uint8Array>(REMEMBERED_BLOB_BYTES, ({ length }) => length);
  private readonly limited = pLimit(CONCURRENT_REQUESTS);

  constructor(private readonly host: GitHost) {}

  rootOf(commit: string): Promise<string> {
    return this.roots.get(commit, async () => {
      const root = OBJECT_ID.test(commit) && (await this.host.rootOf(commit));
      if (!root) throw commitGone(`The repository has no commit with the full id ${commit}.`);
      return root;
    });
  }

  mergeBase(base: string, head: string): Promise<string> {
    return this.mergeBases.get(`${base} ${head}`, async () => {
      const areIds = OBJECT_ID.test(base) && OBJECT_ID.test(head);
      const found = areIds && (await this.host.mergeBase(base, head));
      if (found) return found;
      throw commitGone(`The repository has no commit that both ${base} and ${head} come from.`);
    });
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
      const child = (await this.children(entry.sha)).find((each) => each.path === name);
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

  async children(sha: string): Promise<TreeEntry[]> {
    const { tree, truncated } = await this.tree(sha, false);
    if (!truncated) return tree;
    throw tooLarge('too_large', `A folder (tree ${sha}) has more entries than the forge lists.`);
  }

  /** Every file, link and submodule below a tree, with its path from there. */
  async leavesBelow(sha: string): Promise<TreeEntry[]> {
    const whole = await this.tree(sha, true);
    if (!whole.truncated) return whole.tree.filter(({ type }) => type !== 'tree');
    // A forge cuts a very large tree short, but gives each of its folders.
    const parts = (await this.children(sha)).map(async (child) => {
      if (child.type !== 'tree') return [child];
      const leaves = await this.leavesBelow(child.sha);
      return leaves.map((leaf) => ({ ...leaf, path: `${child.path}/${leaf.path}` }));
    });
    return (await Promise.all(parts)).flat();
  }

  async filesBelow(sha: string): Promise<TreeEntry[]> {
    return (await this.leavesBelow(sha)).filter(isFile);
  }

  async blob(file: FileEntry): Promise<Uint8Array> {
    const sha = file.revision;
    const bytes = await this.blobs.get(sha, async () => {
      const found = OBJECT_ID.test(sha) && (await this.limited(() => this.host.blob(sha)));
      if (!found) throw revisionGone(file);
      return found;
    });
    return Buffer.from(bytes);
  }

  remember(sha: string, bytes: Uint8Array): void {
    this.blobs.set(sha, Buffer.from(bytes));
  }

  private tree(sha: string, recursive: boolean): Promise<Tree> {
    return this.trees.get(`${sha} ${recursive}`, () =>
      this.limited(() => this.host.tree(sha, recursive)),
    );
  }
}
