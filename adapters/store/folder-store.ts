import { mkdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { constants } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { badRequest, forbidden, hasCode, TransientError } from '../../domain/errors.js';
import { sha256 } from '../../domain/hash.js';
import { assertWithinBytes, LIMITS } from '../../domain/limits.js';
import { workspacePath } from '../../domain/paths.js';
import { stage, stagingPath, syncFolder } from '../durable-file.js';
import { acquireFileLock, type FileLock } from '../file-lock.js';
import { checkoutOf } from './folder-checkout.js';
import { FILE_TIME_LAG_MS, folderListing, pathsBelow } from './folder-listing.js';
import { isMissing, locateFile } from './folder-paths.js';
import { folderSnapshots } from './folder-snapshots.js';
import { FolderSurvey, targetOf } from './folder-survey.js';
import {
  revisionConflict,
  type FileChange,
  type FileEntry,
  type Store,
  type StoredFile,
} from './store.js';

export interface FolderStoreOptions {
  workspace: string;
  /** For locks and snapshots. It is not touched by a caller that only reads. */
  dataDir: string;
}

interface LocatedChange extends FileChange {
  file: string;
  /** The revision after the change; null for a deletion. */
  target: string | null;
}

const UNWRITABLE = ['EACCES', 'EPERM', 'EROFS', 'EISDIR', 'ENOTDIR', 'EEXIST', 'ENAMETOOLONG'];
/** Node 20 has no name for EDQUOT, and gives its number. */
const NO_ROOM = ['ENOSPC', 'EDQUOT', `Unknown system error -${constants.errno.EDQUOT}`];

function currentRevision(file: string): string | null {
  try {
    return sha256(readFileSync(file));
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/** The changes that are still to be made. */
function outstanding(changes: LocatedChange[]): LocatedChange[] {
  return changes.filter((change) => {
    const current = currentRevision(change.file);
    if (current === change.target) return false;
    if (current !== change.revision) throw revisionConflict(change.path);
    return true;
  });
}

async function stageChange({ file, bytes }: LocatedChange): Promise<void> {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (bytes) await stage(stagingPath(file), bytes, existing?.mode);
}

async function apply(changes: LocatedChange[]): Promise<void> {
  const pending = outstanding(changes);
  try {
    const staged = await Promise.allSettled(pending.map(stageChange));
    for (const result of staged) if (result.status === 'rejected') throw result.reason;
    // An editor takes no lock, so check again and rename with no wait in between.
    for (const { file, bytes } of outstanding(pending)) {
      if (bytes) renameSync(stagingPath(file), file);
      else rmSync(file);
    }
  } catch (error) {
    await Promise.allSettled(pending.map(({ file }) => rm(stagingPath(file), { force: true })));
    throw error;
  }
  // Also for files already as asked: the attempt that wrote them may have died before this step.
  const touched = changes.filter((change) => change.bytes ?? pending.includes(change));
  await Promise.all([...new Set(touched.map(({ file }) => dirname(file)))].map(syncFolder));
}

export function createFolderStore({ workspace, dataDir }: FolderStoreOptions): Store {
  const root = realpathSync(workspace);
  const lockFolder = join(dataDir, 'locks');

  async function read(path: string): Promise<StoredFile | undefined> {
    try {
      const file = await locateFile(root, path);
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      assertWithinBytes(path, stats.size, LIMITS.documentBytes);
      const bytes = await readFile(file);
      return { path: workspacePath(path), revision: sha256(bytes), bytes };
    } catch (error) {
      if (isMissing(error)) return undefined;
      if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
      throw forbidden('read_refused', `${path} cannot be read. Check its permissions.`);
    }
  }

  /** Files share a fixed set of locks, taken in one order so that writers cannot deadlock. */
  async function whileLocked(files: string[], work: () => Promise<void>): Promise<void> {
    const names = [...new Set(files.map((file) => sha256(relative(root, file)).slice(0, 3)))];
    const locks: FileLock[] = [];
    try {
      mkdirSync(lockFolder, { recursive: true });
      for (const name of names.sort()) locks.push(await acquireFileLock(join(lockFolder, name)));
      await work();
    } finally {
      for (const lock of locks) lock.release();
    }
  }

  async function locateChange(change: FileChange): Promise<LocatedChange> {
    assertWithinBytes(change.path, change.bytes?.length ?? 0, LIMITS.documentBytes);
    const file = await locateFile(root, change.path);
    if (change.refuseLinks && file !== join(root, workspacePath(change.path))) {
      throw badRequest(
        'invalid_path',
        `${change.path} is a link or lies behind one, so it would be written elsewhere. Remove the link.`,
      );
    }
    return { ...change, file, target: change.bytes && sha256(change.bytes) };
  }

  async function write(changes: FileChange[]): Promise<FileEntry[]> {
    try {
      const located = await Promise.all(changes.map(locateChange));
      await whileLocked(
        located.map(({ file }) => file),
        () => apply(located),
      );
      return located.flatMap(({ path, target }) =>
        target === null ? [] : [{ path: workspacePath(path), revision: target }],
      );
    } catch (error) {
      if (!hasCode(error, ...UNWRITABLE, ...NO_ROOM)) throw error;
      const { code: errno } = error as NodeJS.ErrnoException;
      const fault = `Cannot write ${changes.map(({ path }) => path).join(', ')} (${errno}).`;
      if (hasCode(error, ...NO_ROOM))
        throw new TransientError(`${fault} The disk is full, or over a quota.`);
      throw forbidden(
        'write_refused',
        `${fault} Check that the folder is a folder, and that Plenum may write to it and to its data folder.`,
        { errno },
      );
    }
  }

  return {
    list: folderListing(root),
    paths: (under, enters) => pathsBelow(root, under, enters),
    survey: (scope) => new FolderSurvey(root, scope, read),
    targetOf: (path) => targetOf(root, path),
    read,
    async modifiedAt(path) {
      const stats = await stat(await locateFile(root, path)).catch(() => undefined);
      // A copy or a move can bring an old mtime along, but never an old ctime.
      return stats && stats.ctimeMs + FILE_TIME_LAG_MS;
    },
    snapshots: (holder) => folderSnapshots(read, join(dataDir, 'snapshots'), holder),
    write,
    checkout: () => checkoutOf(root),
  };
}
