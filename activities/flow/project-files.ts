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
  /** The links to folders that a listing met: mounted, and with a closing slash. */
  readonly links = new Set<string>();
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

  /**
   * The mounted paths of the project's own files, and of those below these folders of the source
   * root. `enters` chooses the folders that are walked, by their mounted paths.
   */
  async list(names: string[], enters: (folder: string) => boolean = () => true): Promise<string[]> {
    const mounted = (path: string): string => posix.join(this.mountPoint, path);
    const below = async (under: string): Promise<string[]> => {
      const isOwn = (path: string): boolean => !isInstalled(path.slice(under.length));
      const found =
        (await this.store.paths?.(
          under,
          (folder) => isOwn(`${folder}/`) && enters(mounted(folder)),
        )) ?? (await this.store.list({ under })).map(({ path }) => path);
      return found.filter(isOwn);
    };
    const paths = new Set<string>();
    const folders = [
      this.projectRoot,
      ...['.', ...names].map((name) => this.locate(this.sourceRoot, name)),
    ];
    for (const under of new Set(folders)) {
      // A listing passes over hidden folders, unless it starts within one.
      if ([...paths].some((path) => path.startsWith(`${under}/`))) continue;
      for (const path of await below(under)) {
        const link = path.endsWith('/') ? path.slice(0, -1) : undefined;
        if (link) this.links.add(mounted(path));
        // A link behind a link is not followed, so a loop of them ends.
        const files = link ? (enters(mounted(link)) ? await below(link) : []) : [path];
        for (const file of files) if (!file.endsWith('/')) paths.add(file);
      }
    }
    return [...paths].map(mounted);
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
