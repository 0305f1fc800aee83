import { randomUUID } from 'node:crypto';
import { structuredPatch } from 'diff';
import type { Changes } from './test-forge.js';

export type Json = any; // eslint-disable-line @typescript-eslint/no-explicit-any
export type Call = (method: string, path: string, body?: object) => Promise<Json>;

export type Git = ReturnType<typeof gitOn>;

/** Git's own work, on the emulator's objects. A ref is named without `refs/`. */
export function gitOn(admin: Call) {
  const tip = async (ref: string): Promise<string> =>
    (await admin('GET', `git/ref/${ref}`))?.object.sha;
  const rootOf = async (sha: string) => (await admin('GET', `git/commits/${sha}`)).tree.sha;
  const mergeBase = async (base: string, head: string): Promise<string> =>
    (await admin('GET', `compare/${base}...${head}`)).merge_base_commit.sha;

  async function blobsOf(commit: string) {
    const { tree } = await admin('GET', `git/trees/${await rootOf(commit)}?recursive=1`);
    const blobs = tree.filter(({ type }) => type === 'blob');
    return new Map<string, string>(blobs.map(({ path, sha }) => [path, sha]));
  }

  async function textOf(blob?: string) {
    if (!blob) return null;
    return Buffer.from((await admin('GET', `git/blobs/${blob}`)).content, 'base64').toString();
  }

  /** What `head` has changed since it left `base`. */
  async function changes(base: string, head: string) {
    const [old, now] = [await blobsOf(await mergeBase(base, head)), await blobsOf(head)];
    const changed = [];
    for (const path of [...new Set([...old.keys(), ...now.keys()])].sort()) {
      const [was, is] = [old.get(path), now.get(path)];
      if (was !== is) changed.push({ path, before: await textOf(was), after: await textOf(is) });
    }
    return changed;
  }

  /** A commit with these changes to the files of `on`. */
  async function commit(on: string, files: Changes, parents = [on]): Promise<string> {
    const entries = Object.entries(files).map(([path, content]) => ({
      ...{ path, mode: '100644', type: 'blob' },
      ...(content === null ? { sha: null } : { content }),
    }));
    const base_tree = await rootOf(on);
    const made = entries[0] && (await admin('POST', 'git/trees', { base_tree, tree: entries }));
    const request = { message: randomUUID(), tree: made?.sha ?? base_tree, parents };
    return (await admin('POST', 'git/commits', request)).sha;
  }

  return {
    tip,
    has: async (sha: string) => Boolean(await admin('GET', `git/commits/${sha}`)),
    mergeBase,
    changes,
    commit,
    /** The files of `base` with the changes of `head`, which wins where both changed one. */
    async combine(base: string, head: string, parents: string[]) {
      const files = (await changes(base, head)).map(({ path, after }) => [path, after]);
      return commit(base, Object.fromEntries(files), parents);
    },
    async point(ref: string, sha: string, force = false) {
      if (await tip(ref)) await admin('PATCH', `git/refs/${ref}`, { sha, force });
      else await admin('POST', 'git/refs', { ref: `refs/${ref}`, sha });
    },
  };
}

type Change = { before: string | null; after: string | null };

function hunksOf({ before, after }: Change, context: number) {
  return structuredPatch('', '', before ?? '', after ?? '', '', '', { context }).hunks.map(
    (hunk) => ({
      ...hunk,
      header: `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    }),
  );
}

export const patchOf = (change: Change) =>
  hunksOf(change, 3)
    .flatMap(({ header, lines }) => [header, ...lines])
    .join('\n');

/** The hunk of a comment, which ends on its line. Undefined if the diff does not show the line. */
export function hunkUpTo(change: Change, line: number, context = 3) {
  for (const { header, lines, newStart } of hunksOf(change, context)) {
    let at = newStart - 1;
    const end = lines.findIndex((row) => /^[ +]/.test(row) && (at += 1) === line);
    if (end >= 0) return [header, ...lines.slice(0, end + 1)].join('\n');
  }
  return undefined;
}
