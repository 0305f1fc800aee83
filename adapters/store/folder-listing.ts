import { createReadStream } from 'node:fs';
import { createHash } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { hasCode } from '../../domain/errors.js';
import { workspacePath } from '../../domain/paths.js';
import { STAGING_SUFFIX } from '../durable-file.js';
import { isMissing, locate, locateFile } from './folder-paths.js';
import type { ListedFile, Store } from './store.js';

const REMEMBERED_FILES = 100_000;
const OPEN_FILES = 32;
/** File times move in ticks, so they trail the clock, and two quick changes can share one. */
export const FILE_TIME_LAG_MS = 50;

async function hashFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

interface FoundFile {
  path: string;
  isLink: boolean;
}

type Test = (path: string, isFolder: boolean) => boolean;

async function walk(root: string, folder: string, takes: Test): Promise<FoundFile[]> {
  const children = await readdir(join(root, folder), { withFileTypes: true }).catch(
    (error: unknown) => {
      if (isMissing(error) || hasCode(error, 'EACCES')) return [];
      throw error;
    },
  );
  const found = children.flatMap((child): (FoundFile | Promise<FoundFile[]>)[] => {
    const path = folder === '' ? child.name : `${folder}/${child.name}`;
    if (!takes(path, child.isDirectory())) return [];
    if (child.isDirectory()) {
      const isPassedOver = child.name.startsWith('.') || child.name === 'node_modules';
      return isPassedOver ? [] : [walk(root, path, takes)];
    }
    return path.endsWith(STAGING_SUFFIX) ? [] : [{ path, isLink: child.isSymbolicLink() }];
  });
  return (await Promise.all(found)).flat();
}

/** Sorted by path. */
async function filesBelow(root: string, under: string, takes: Test): Promise<FoundFile[]> {
  await locate(root, under);
  return (await walk(root, workspacePath(under), takes)).sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A link to a folder of the workspace ends in a slash. */
export async function pathsBelow(
  root: string,
  under: string,
  enters: (folder: string) => boolean = () => true,
): Promise<string[]> {
  async function marked({ path, isLink }: FoundFile): Promise<string> {
    const target =
      isLink &&
      (await locate(root, path)
        .then(stat)
        .catch(() => undefined));
    return target && target.isDirectory() ? `${path}/` : path;
  }
  const files = await filesBelow(root, under, (path, isFolder) => !isFolder || enters(path));
  return Promise.all(files.map(marked));
}

/** Lists files with their revisions, and reads only those that changed since the last listing. */
export function folderListing(root: string): Store['list'] {
  const known = new LRUCache<string, { stamp: string; revision: string }>({
    max: REMEMBERED_FILES,
  });
  const limit = pLimit(OPEN_FILES);

  async function revisionOf(file: string): Promise<string | undefined> {
    const stats = await stat(file);
    if (!stats.isFile()) return undefined;
    const stamp = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
    const remembered = known.get(file);
    if (remembered?.stamp === stamp) return remembered.revision;
    const settled = Date.now() - stats.ctimeMs > FILE_TIME_LAG_MS;
    const revision = await hashFile(file).catch((error: unknown) => {
      // Listed all the same, so that whoever reads it is told why they cannot.
      if (hasCode(error, 'EACCES', 'EPERM')) return `unreadable ${stamp}`;
      throw error;
    });
    if (settled) known.set(file, { stamp, revision });
    return revision;
  }

  async function entryFor(path: string, isLink: boolean): Promise<ListedFile[]> {
    try {
      const file = isLink ? await locateFile(root, path) : join(root, path);
      const revision = await revisionOf(file);
      if (revision === undefined) return [];
      return [{ path, revision, ...(isLink && { target: workspacePath(relative(root, file)) }) }];
    } catch {
      // One file that is gone or linked to the outside must not hide the others.
      return [];
    }
  }

  return async ({ under = '', prefix = '', suffix = '' } = {}) => {
    const files = await filesBelow(
      root,
      under,
      (path, isFolder) => isFolder || (path.startsWith(prefix) && path.endsWith(suffix)),
    );
    return (await limit.map(files, ({ path, isLink }) => entryFor(path, isLink))).flat();
  };
}
