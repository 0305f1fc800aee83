import { basename, isAbsolute, posix, relative } from 'node:path';
import type { SourceFile } from '../../adapters/code/language.js';
import type { Store } from '../../adapters/store/store.js';
import { hasCode, messageOf } from '../../domain/errors.js';
import { isInstalled } from '../../domain/flow/file-kinds.js';
import type { EntriesRequest } from '../../domain/flow/request.js';
import { CONVENTIONS_FILE, CONVENTIONS_FOLDER, PHARAOH_FILE } from '../../domain/flow/tailoring.js';
import { workspacePath } from '../../domain/paths.js';
import { readText } from '../../domain/text.js';

export type SourceStore = Pick<Store, 'read' | 'list' | 'paths'>;

/**
 * Reads a project through the store. The analysis sees each file at a mounted path, which starts
 * with the workspace's own name, since that may be a package's.
 */
export class ProjectFiles {
  readonly notes: string[] = [];
  private readonly projectRoot: string;
  private readonly sourceRoot: string;
  private readonly mountPoint: string;

  /** `workspace` is the store's folder. An absolute path in the request must lie inside it. */
  constructor(
    private readonly store: SourceStore,
    private readonly workspace: string,
    roots: EntriesRequest,
  ) {
    this.projectRoot = this.locate('', roots.project_root);
    this.sourceRoot = this.locate(this.projectRoot, roots.src_root);
    this.mountPoint = basename(workspace) || 'root';
  }

  async tailoring(
    folder?: string | null,
  ): Promise<{ pharaoh?: SourceFile; conventions?: SourceFile }> {
    const usual = posix.join(this.projectRoot, CONVENTIONS_FOLDER, CONVENTIONS_FILE);
    return {
      pharaoh: await this.read(posix.join(this.projectRoot, PHARAOH_FILE)),
      conventions:
        (folder ? await this.namedConventions(folder) : undefined) ?? (await this.read(usual)),
    };
  }

  /** `name` is relative to the source root. */
  mountedPath(name: string): string {
    return posix.join(this.mountPoint, this.locate(this.sourceRoot, name));
  }

  nameOf(mounted: string): string {
    return posix.relative(`/${this.sourceRoot}`, `/${this.storePath(mounted)}`);
  }

  storePath(mounted: string): string {
    return mounted.slice(this.mountPoint.length + 1);
  }

  /** The mounted paths of the project's own files, and of those below these folders of the source root. */
  async list(names: string[]): Promise<string[]> {
    const paths = new Set<string>();
    const folders = [
      this.projectRoot,
      ...['.', ...names].map((name) => this.locate(this.sourceRoot, name)),
    ];
    for (const under of new Set(folders)) {
      // A listing passes over hidden folders, unless it starts within one.
      if ([...paths].some((path) => path.startsWith(`${under}/`))) continue;
      const found =
        (await this.store.paths?.(under)) ??
        (await this.store.list({ under })).map(({ path }) => path);
      for (const path of found) if (!isInstalled(path.slice(under.length))) paths.add(path);
    }
    return [...paths].map((path) => posix.join(this.mountPoint, path));
  }

  async readMounted(mounted: string, decode = readText): Promise<string | undefined> {
    return (await this.read(this.storePath(mounted), decode))?.text;
  }

  private async namedConventions(folder: string): Promise<SourceFile | undefined> {
    try {
      return await this.read(posix.join(this.locate(this.projectRoot, folder), CONVENTIONS_FILE));
    } catch (error) {
      if (!hasCode(error, 'path_outside_workspace')) throw error;
      this.notes.push(`Warning: tailoring_path was not used. ${messageOf(error)}`);
      return undefined;
    }
  }

  private async read(path: string, decode = readText): Promise<SourceFile | undefined> {
    const file = await this.store.read(path);
    return file && { path, text: decode(file.bytes, path) };
  }

  private locate(base: string, path: string): string {
    if (isAbsolute(path)) return workspacePath(relative(this.workspace, path));
    return workspacePath(base === '' ? path : `${base}/${path}`);
  }
}
