import { posix } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { TransientError, upstreamRefused } from '../../../domain/errors.js';
import { assertWithinBytes, LIMITS } from '../../../domain/limits.js';
import { workspacePath } from '../../../domain/paths.js';
import {
  createGithubClient,
  encodePath,
  type GithubOptions,
  type GithubSettings,
} from './client.js';
import type { GithubEnvironment } from './credentials.js';
import { noneIf, refusedWith } from './failures.js';
import { remembered } from './remembered.js';
import { readRepository } from './repository.js';
import { prepareCommit, type Remote, writeRefused } from './commit.js';
import { blobSha, GitObjects, isFile, type TreeEntry } from './objects.js';
import {
  changedPaths,
  entersFolder,
  type FileChange,
  type FileEntry,
  type ListOptions,
  revisionGone,
  type Snapshots,
  type Store,
  type StoredFile,
  type Survey,
  type SurveyScope,
} from '../../store/store.js';

const COMMIT_ATTEMPTS = 5;
/** GitHub gives the same statuses for a branch that has moved on and for a protected one. */
const BRANCH_MOVED =
  /not a fast.forward|reference already exists|cannot lock ref|is at \w+ but expected/i;
const PASSED_OVER = /(^|\/)(\.[^/]*|node_modules)\//;

const refSchema = z.object({ object: z.object({ sha: z.string() }) });
const commitsSchema = z.array(
  z.object({ commit: z.object({ committer: z.object({ date: z.string() }) }) }),
);

export function createGithubStore(
  settings: GithubSettings,
  env: GithubEnvironment,
  { beforeWrites, ...options }: GithubOptions & Pick<Remote, 'beforeWrites'> = {},
): Store {
  const client = createGithubClient(settings, env, options);
  const branch = remembered(
    async () => settings.branch ?? (await readRepository(client)).default_branch,
  );
  return new GithubStore({ client, objects: new GitObjects(client), beforeWrites }, branch);
}

class GithubStore implements Store {
  /** Commits to one branch can only follow each other. */
  private readonly inTurn = pLimit(1);

  /** With `origin`, the branch reads as empty until its first write starts it from there. */
  constructor(
    private readonly remote: Remote,
    private readonly branch: () => Promise<string>,
    private readonly origin?: GithubStore,
  ) {}

  async list({ under = '', prefix = '', suffix = '' }: ListOptions = {}): Promise<FileEntry[]> {
    const folder = workspacePath(under);
    const entry = await this.entryAt(folder);
    if (entry?.type !== 'tree') return [];
    return (await this.remote.objects.filesBelow(entry.sha))
      .filter(({ path }) => path.endsWith(suffix) && !PASSED_OVER.test(path))
      .map(({ path, sha }) => ({ path: posix.join(folder, path), revision: sha }))
      .filter(({ path }) => path.startsWith(prefix))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** A look at a branch that has not moved is one request, and a read is one for the blob. */
  survey(scope: SurveyScope): Survey {
    const { objects } = this.remote;
    const files = new Map<string, { stamp: string; size?: number }>();
    let seen: string | undefined;
    return {
      files,
      look: async () => {
        const head = await this.head();
        if (head === seen) return [];
        const entries = head ? await objects.filesBelow(await objects.rootOf(head)) : [];
        const before = new Map(files);
        files.clear();
        for (const { path, sha, size } of entries) {
          const folders = path.split('/').slice(0, -1);
          if (scope.wanted.test(path) && folders.every((name) => entersFolder(name, scope)))
            files.set(path, { stamp: sha, size });
        }
        seen = head;
        return changedPaths(before, files);
      },
      read: async (path) => {
        const file = files.get(path);
        assertWithinBytes(path, file?.size ?? 0, LIMITS.documentBytes);
        return file && { path, revision: file.stamp, bytes: await objects.blob(file.stamp) };
      },
    };
  }

  async read(given: string): Promise<StoredFile | undefined> {
    const path = workspacePath(given);
    const entry = await this.entryAt(path);
    if (!entry || !isFile(entry)) return undefined;
    assertWithinBytes(path, entry.size ?? 0, LIMITS.documentBytes);
    return { path, revision: entry.sha, bytes: await this.remote.objects.blob(entry.sha) };
  }

  async modifiedAt(given: string): Promise<number | undefined> {
    const { client } = this.remote;
    const path = workspacePath(given);
    if (!(await this.entryAt(path))) return undefined;
    const query = { path, sha: await this.branch(), per_page: 1 };
    const [last] = await client.get(`${client.repoPath}/commits`, commitsSchema, query);
    if (!last) return undefined;
    // A commit keeps its date when it is pushed or merged much later.
    const { date } = last.commit.committer;
    const { pushed_at } = await readRepository(client);
    return Math.max(Date.parse(date), Date.parse(pushed_at ?? date));
  }

  /** Git keeps every revision, so there is nothing to hold or release. */
  snapshots(): Snapshots {
    return {
      keep: (path) => this.read(path),
      read: async (entry) => {
        if (!/^[0-9a-f]{40}$/.test(entry.revision)) throw revisionGone(entry);
        const bytes = await this.remote.objects.blob(entry.revision).catch(noneIf(404, 422));
        if (!bytes) throw revisionGone(entry);
        return { path: workspacePath(entry.path), revision: entry.revision, bytes };
      },
      release: async () => undefined,
    };
  }

  async write(given: FileChange[], message: string): Promise<FileEntry[]> {
    const changes = given.map((change) => ({ ...change, path: workspacePath(change.path) }));
    for (const { path, bytes } of changes) {
      assertWithinBytes(path, bytes?.length ?? 0, LIMITS.documentBytes);
    }
    await this.inTurn(() => this.commit(changes, message));
    return changes.flatMap(({ path, bytes }) =>
      bytes ? [{ path, revision: blobSha(bytes) }] : [],
    );
  }

  onBranch(branch: string): Store {
    return new GithubStore(this.remote, async () => branch, this);
  }

  onDefaultBranch(): Store {
    const branch = async (): Promise<string> =>
      (await readRepository(this.remote.client)).default_branch;
    return new GithubStore(this.remote, remembered(branch));
  }

  private async commit(changes: FileChange[], message: string): Promise<void> {
    const paths = changes.map(({ path }) => path);
    for (let attempt = 0; attempt < COMMIT_ATTEMPTS; attempt += 1) {
      const head = await this.head();
      const parent = head ?? (await this.origin?.head());
      if (!parent) throw writeRefused(paths, 'The repository is empty: push a first commit.');
      try {
        const commit = await prepareCommit(this.remote, parent, changes, message);
        if (commit || !head) await this.moveBranch(commit ?? parent, head === undefined);
        return;
      } catch (error) {
        if (!refusedWith(error, 403, 404, 409, 422)) throw error;
        const said = String(error.problem.github_message);
        if (BRANCH_MOVED.test(said)) continue;
        throw writeRefused(
          paths,
          `GitHub refuses it on ${await this.branch()} (${said}). Let Plenum push there, or set github.branch.`,
        );
      }
    }
    throw new TransientError(`${await this.branch()} kept moving while ${paths[0]} was committed.`);
  }

  /** Never forced, so it fails if anyone has committed since the files were checked. */
  private async moveBranch(sha: string, isNew: boolean): Promise<void> {
    const { client } = this.remote;
    const [refs, branch] = [`${client.repoPath}/git/refs`, await this.branch()];
    if (isNew) await client.post(refs, refSchema, { ref: `refs/heads/${branch}`, sha });
    else
      await client.patch(`${refs}/heads/${encodePath(branch)}`, refSchema, { sha, force: false });
  }

  private async entryAt(path: string): Promise<TreeEntry | undefined> {
    const head = await this.head();
    return head ? (await this.remote.objects.lookUp(head, path)).entry : undefined;
  }

  /** Undefined for an empty repository, and for a side branch that has not been started. */
  private async head(): Promise<string | undefined> {
    const { client } = this.remote;
    const branch = await this.branch();
    try {
      const path = `${client.repoPath}/git/ref/heads/${encodePath(branch)}`;
      return (await client.get(path, refSchema)).object.sha;
    } catch (error) {
      if (refusedWith(error, 409)) return undefined;
      if (!refusedWith(error, 404)) throw error;
    }
    // A repository that is out of reach answers 404 too, and must not read as empty.
    const { full_name } = await readRepository(client);
    if (this.origin) return undefined;
    throw upstreamRefused(
      'github_not_found',
      `${full_name} has no branch ${branch}. Check github.branch.`,
    );
  }
}
