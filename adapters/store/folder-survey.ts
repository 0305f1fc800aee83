import { randomUUID } from 'node:crypto';
import { type FSWatcher, lstatSync, readdirSync, statfsSync, statSync, watch } from 'node:fs';
import { basename, extname, join, posix, relative } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { workspacePath } from '../../domain/paths.js';
import { FILE_TIME_LAG_MS } from './folder-listing.js';
import { locate } from './folder-paths.js';
import {
  changedPaths,
  entersFolder,
  type Store,
  type Survey,
  type SurveyedFile,
  type SurveyScope,
} from './store.js';

/**
 * The file systems on which Linux reports every change before the write returns: ext, XFS, Btrfs,
 * tmpfs, overlayfs, ZFS and F2FS. A network share or another system reports late, or never.
 */
const PROMPT_FILE_SYSTEMS = [
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010,
];
/** The kernel drops events in silence once 16,384 are waiting. */
const MOST_EVENTS = 8000;
/** A walk lets other work in this often. */
const BUSY_MS = 10;

type Files = Map<string, SurveyedFile>;

/** Undefined for what is gone or out of reach, which must not hide the rest. */
function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/**
 * Watches each folder, so that a look costs as much as has changed. A folder that it cannot watch
 * is walked at every look.
 */
export class FolderSurvey implements Survey {
  readonly files = new Map<string, SurveyedFile>();
  private readonly folders = new Map<string, { watcher?: FSWatcher; isLinked: boolean }>();
  /** The paths to visit at the next look. The root is ''. */
  private doubtful = new Set<string>();
  private events = 0;
  private rootInode: number | undefined;
  private restedAt = 0;

  constructor(
    private readonly root: string,
    private readonly scope: SurveyScope,
    readonly read: Store['read'],
  ) {}

  async look(): Promise<string[]> {
    // Two turns of the event loop hold a whole poll, which delivers the events of earlier writes.
    await nextTurn();
    await nextTurn();
    const { ino } = statSync(this.root);
    const isLost = this.events > MOST_EVENTS || ino !== this.rootInode;
    const paths = isLost ? new Set(['']) : this.doubtful;
    [this.doubtful, this.events, this.rootInode] = [new Set(), 0, ino];

    const [before, after] = [new Map<string, SurveyedFile>(), new Map<string, SurveyedFile>()];
    for (const path of paths) {
      const above = path.split('/').map((_, depth, names) => names.slice(0, depth).join('/'));
      const parent = above.at(-1) ?? '';
      const isCovered = above.some((folder) => paths.has(folder)) || !this.folders.has(parent);
      if (path !== '' && isCovered) continue;
      for (const [name, file] of this.forget(path)) before.set(name, file);
      await this.visit(path, this.folders.get(parent)?.isLinked ?? false, after);
    }
    for (const [name, file] of after) this.files.set(name, file);
    return changedPaths(before, after);
  }

  async targetOf(path: string): Promise<string> {
    return workspacePath(relative(this.root, await locate(this.root, path)));
  }

  close(): void {
    this.forget('');
    this.rootInode = undefined;
  }

  /** Gives the files that were known at or below `path`. */
  private forget(path: string): Files {
    const isInside = (name: string): boolean => path === '' || `${name}/`.startsWith(`${path}/`);
    const isFolder = this.folders.has(path);
    const gone = new Map<string, SurveyedFile>();
    for (const name of isFolder ? [...this.files.keys()].filter(isInside) : [path]) {
      const file = this.files.get(name);
      if (file) gone.set(name, file);
      this.files.delete(name);
    }
    for (const name of isFolder ? [...this.folders.keys()].filter(isInside) : []) {
      this.folders.get(name)?.watcher?.close();
      this.folders.delete(name);
    }
    return gone;
  }

  /** `behindLink` says that a folder on the way to `path` is a link. */
  private async visit(path: string, behindLink: boolean, found: Files): Promise<void> {
    const file = join(this.root, path);
    const own = attempt(() => lstatSync(file, { throwIfNoEntry: false }));
    if (!own) return;
    const isLink = own.isSymbolicLink();
    const isWanted = this.scope.wanted.test(path);
    const isNamed = isLink && this.scope.named.some((name) => `${name}/`.startsWith(`${path}/`));
    if (isLink && !isWanted && !isNamed) return;
    // A link's file can change, or come to be, with no event in this folder.
    if (isLink) this.doubtful.add(path);

    const isLinked = isLink || behindLink;
    const target = isLinked ? await this.targetOf(path).catch(() => undefined) : undefined;
    const stats = isLink ? attempt(() => statSync(file)) : own;
    if (!stats || (isLinked && target === undefined)) return;
    if (stats.isDirectory()) {
      if (isLink ? isNamed : path === '' || entersFolder(basename(path), this.scope))
        await this.visitFolder(path, isLinked, found);
      return;
    }
    if (!stats.isFile() || !isWanted || extname(target ?? path) !== extname(path)) return;

    // A file may change again within one tick of its times, or through a hard link elsewhere.
    const isSettled = Date.now() - stats.ctimeMs > FILE_TIME_LAG_MS;
    if (!isSettled || stats.nlink > 1) this.doubtful.add(path);
    const stamp = isSettled
      ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs, target].join()
      : randomUUID();
    found.set(path, { stamp, target });
  }

  private async visitFolder(path: string, isLinked: boolean, found: Files): Promise<void> {
    const folder = join(this.root, path);
    // The watch comes first, so that no file can arrive between the two.
    const watcher = attempt(() => this.watch(path));
    this.folders.set(path, { watcher, isLinked });
    if (!watcher) this.doubtful.add(path);
    for (const child of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (child.isFile() && !this.scope.wanted.test(child.name)) continue;
      await this.visit(posix.join(path, child.name), isLinked, found);
      if (performance.now() - this.restedAt < BUSY_MS) continue;
      await nextTurn();
      this.restedAt = performance.now();
    }
  }

  private watch(path: string): FSWatcher | undefined {
    const folder = join(this.root, path);
    if (process.platform !== 'linux' || !PROMPT_FILE_SYSTEMS.includes(statfsSync(folder).type))
      return undefined;
    const watcher = watch(folder, { persistent: false }, (_event, name) => {
      this.events += 1;
      if (this.events <= MOST_EVENTS) this.doubtful.add(name ? posix.join(path, name) : path);
    });
    return watcher.on('error', () => this.doubtful.add(path));
  }
}
