import { posix } from 'node:path';
import type { ChangedFile, Commits, Store } from '../../../adapters/store/store.js';
import { detailsPath, kindOfPath } from '../../../domain/document/kinds.js';
import { hasCode, unprocessable } from '../../../domain/errors.js';
import { sha256 } from '../../../domain/hash.js';
import { isNamedAsRecord, recordsFolder } from '../../../domain/round/ids.js';
import { parseRecord } from '../../../domain/round/record.js';
import { readText } from '../../../domain/text.js';
import type { RoundContext, RoundKind } from '../context.js';

/** What a pull request does that Plenum has a say in. */
export interface PullChanges {
  files: ChangedFile[];
  /** Of the kinds that are decided on pull requests, sorted by path. */
  documents: { path: string; kind: RoundKind }[];
  writesRecord: boolean;
}

export function commitsOf({ store }: RoundContext): Commits {
  if (store.commits) return store.commits;
  throw unprocessable(
    'no_pull_requests',
    'A round on a pull request needs the repository as the store. Set `store` to github or gitea in plenum.yaml.',
  );
}

export async function changesOf(
  context: RoundContext,
  base: string,
  head: string,
): Promise<PullChanges> {
  const files = await commitsOf(context).changes(base, head);
  const paths = [...files.map(({ path }) => path), ...(await describedBy(context, files, head))];
  const documents = [...new Set(paths)].sort().flatMap((path) => {
    const kind = kindOfPath(context.kinds, path);
    return kind?.onPullRequests ? { path, kind } : [];
  });
  return { files, documents, writesRecord: await writesRecord(context, files) };
}

/** Stands for all that some changes make of their files. */
export function digestOf(files: readonly Pick<ChangedFile, 'path' | 'after'>[]): string {
  return sha256(JSON.stringify(files.map(({ path, after }) => `${after} ${path}`).sort()));
}

/** It reads folders, and no file. */
export async function revisionsOf(
  files: Pick<Store, 'list'>,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const revisions = new Map<string, string>();
  for (const under of new Set(paths.map((path) => posix.dirname(path)))) {
    for (const { path, revision } of await files.list({ under })) revisions.set(path, revision);
  }
  return revisions;
}

export function digestAt(revisions: Map<string, string>, paths: readonly string[]): string {
  return digestOf(paths.map((path) => ({ path, after: revisions.get(path) ?? null })));
}

/** The documents whose details file, such as kep.yaml, is among the changes. */
async function describedBy(
  context: RoundContext,
  files: ChangedFile[],
  head: string,
): Promise<string[]> {
  const names = context.kinds.map(({ convention }) => convention.details);
  const details = files
    .map(({ path }) => path)
    .filter((path) => names.includes(posix.basename(path)));
  const neighbours = await revisionsOf(commitsOf(context).at(head), details);
  return [...neighbours.keys()].filter((path) => {
    const kind = kindOfPath(context.kinds, path);
    return kind && details.includes(detailsPath(kind.convention, path) ?? '');
  });
}

/** People keep other files among the records, and a record is one under any name. */
async function writesRecord(
  { store, docsDir, kinds }: RoundContext,
  files: ChangedFile[],
): Promise<boolean> {
  const among = files.filter(({ path }) => path.startsWith(`${recordsFolder(docsDir)}/`));
  if (among.some(({ path }) => isNamedAsRecord(docsDir, kinds, path))) return true;
  for (const { path, before, after } of among.filter((file) => /\.md$/i.test(file.path))) {
    for (const revision of [before, after].filter((one) => one !== null)) {
      try {
        const { bytes } = await store.snapshots('').read({ path, revision });
        parseRecord(readText(bytes, path), path);
        return true;
      } catch (error) {
        if (hasCode(error, 'newer_record')) return true;
        const isNone = ['invalid_record', 'unsupported_encoding', 'limit_exceeded'];
        if (!hasCode(error, ...isNone)) throw error;
      }
    }
  }
  return false;
}

export function unlessCommitGone(error: unknown): undefined {
  if (!hasCode(error, 'commit_gone')) throw error;
}
