import type { ChangedFile } from '../store/store.js';
import type { TreeEntry } from './git-host.js';
import { type GitObjects, isFile } from './git-objects.js';

/**
 * What differs between two commits. A forge's own list of changed files has a limit, so this walks
 * the trees that differ. Links and submodules count: one could stand in a document's place.
 */
export async function changesBetween(
  objects: GitObjects,
  from: string,
  to: string,
): Promise<ChangedFile[]> {
  async function inFolder(prefix: string, before?: string, after?: string): Promise<ChangedFile[]> {
    if (before === after) return [];
    // A folder that is new or gone takes one request, however deep it is.
    const entriesOf = async (tree?: string): Promise<Map<string, TreeEntry>> => {
      if (!tree) return new Map();
      const entries = await (before && after ? objects.children(tree) : objects.leavesBelow(tree));
      return new Map(entries.map((entry) => [entry.path, entry]));
    };
    const [old, now] = await Promise.all([entriesOf(before), entriesOf(after)]);
    const parts = [...new Set([...old.keys(), ...now.keys()])].map(async (name) => {
      const [was, is] = [old.get(name), now.get(name)];
      const below = await inFolder(`${prefix}${name}/`, folderId(was), folderId(is));
      const own = { path: prefix + name, before: leafId(was), after: leafId(is) };
      const isRetyped = own.before && was && is && isFile(was) !== isFile(is);
      return own.before !== own.after || isRetyped ? [own, ...below] : below;
    });
    return (await Promise.all(parts)).flat();
  }

  const [before, after] = await Promise.all([objects.rootOf(from), objects.rootOf(to)]);
  return (await inFolder('', before, after)).sort((a, b) => (a.path < b.path ? -1 : 1));
}

function folderId(entry?: TreeEntry): string | undefined {
  return entry?.type === 'tree' ? entry.sha : undefined;
}

function leafId(entry?: TreeEntry): string | null {
  return entry && entry.type !== 'tree' ? entry.sha : null;
}
