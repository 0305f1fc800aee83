import { readFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { Documents } from '../../adapters/store/documents.js';
import { createFolderStore } from '../../adapters/store/folder-store.js';
import { kindsOf } from '../../config/kinds.js';
import { detailsPath, type Kind, kindNamed, kindOfPath } from '../../domain/document/kinds.js';
import { type DocumentInfo, readDocument } from '../../domain/document/read.js';
import { resolveReference } from '../../domain/document/references.js';
import { hasCode, notFound, PlenumError } from '../../domain/errors.js';
import { assertWithinBytes, LIMITS } from '../../domain/limits.js';
import { loginFinder } from '../../domain/people.js';
import { readText } from '../../domain/text.js';
import { openWorkspace, workspaceAbove } from '../open-workspace.js';
import { note, print, wantsJson } from '../output.js';
import { table } from '../round/table.js';

export interface InspectOptions {
  kind?: string;
  workspace?: string;
  config?: string;
}

type Inspection = { path: string; kind: string | null } & Omit<
  DocumentInfo,
  'statusText' | 'teams'
>;
type Failure = { path: string; error: string };

interface Repository {
  root: string;
  kinds: Kind[];
  loginOf: (name: string) => string | undefined;
  paths(): Promise<Set<string>>;
}

export async function inspect(
  files: string[],
  options: InspectOptions,
  command: Command,
): Promise<void> {
  const repositories = new Map<string, Repository>();
  const results: (Inspection | Failure)[] = [];
  for (const file of files) {
    const root = resolve(options.workspace ?? workspaceAbove(file));
    const repository = repositories.get(root) ?? (await openRepository(root, options));
    repositories.set(root, repository);
    const kind = options.kind === undefined ? undefined : kindNamed(repository.kinds, options.kind);
    const result = await inspectFile(file, repository, kind).catch((error: unknown) => {
      // Among many, one bad file hides no other.
      if (files.length === 1 || !(error instanceof PlenumError)) throw error;
      process.exitCode = 1;
      return { path: file, error: error.message };
    });
    results.push(result);
  }
  const isOne = files.length === 1;
  print(command, isOne ? results[0] : results, () =>
    results.map((result) => describe(result, isOne)).join('\n\n'),
  );
  if (wantsJson(command)) return;
  for (const result of results) {
    for (const warning of 'warnings' in result ? result.warnings : [])
      note(`warning: ${isOne ? '' : `${result.path}: `}${warning}`);
  }
}

async function openRepository(root: string, { config: file }: InspectOptions): Promise<Repository> {
  const workspace = await openWorkspace({ workspace: root, config: file });
  const kinds = kindsOf(workspace.config);
  const documents = new Documents(createFolderStore(workspace), kinds);
  let listing: Promise<Set<string>> | undefined;
  const paths = (): Promise<Set<string>> =>
    (listing ??= documents.paths().then((found) => new Set(found)));
  return { root, kinds, loginOf: loginFinder(workspace.config.people), paths };
}

async function inspectFile(
  file: string,
  repository: Repository,
  asKind?: Kind,
): Promise<Inspection> {
  const text = await readIfPresent(file);
  if (text === undefined)
    throw notFound('file_not_found', `${file} is not a file. Check the path.`);
  const { root, path } = placeOf(file, repository);
  const kind = asKind ?? kindOfPath(repository.kinds, path);
  const beside = kind && detailsPath(kind.convention, path);
  const details = beside ? await readIfPresent(join(root, beside)) : undefined;
  const setting = { path, convention: kind?.convention, details, loginOf: repository.loginOf };
  const { statusText, teams, ...info } = readDocument(text, setting);

  const named = [...info.supersedes, ...info.superseded_by];
  const home =
    root === repository.root || named.length === 0 ? repository : await openRepository(root, {});
  const paths = named.length > 0 ? await home.paths() : new Set<string>();
  const resolved = (reference: string): string =>
    resolveReference(reference, path, paths) ?? reference;
  const lost = named.filter((each) => !paths.has(resolved(each)) && !/^https?:/.test(each));
  return {
    path: file,
    kind: kind?.name ?? null,
    ...info,
    supersedes: [...new Set(info.supersedes.map(resolved))],
    superseded_by: [...new Set(info.superseded_by.map(resolved))],
    warnings: [
      ...info.warnings,
      ...lost.map((each) => `It names "${each}", which is no single document of this repository.`),
    ],
  };
}

/** A file outside the workspace is in the nearest folder from which its path is a kind's. */
function placeOf(file: string, { root, kinds }: Repository): { root: string; path: string } {
  const from = (folder: string): string => relative(folder, resolve(file)).replaceAll(sep, '/');
  if (!from(root).startsWith('../')) return { root, path: from(root) };
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    if (kindOfPath(kinds, from(folder))) return { root: folder, path: from(folder) };
  }
  const folder = dirname(dirname(resolve(file)));
  return { root: folder, path: from(folder) };
}

export async function readIfPresent(file: string): Promise<string | undefined> {
  try {
    const bytes = await readFile(file);
    assertWithinBytes(file, bytes.length, LIMITS.documentBytes);
    return readText(bytes, file);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return undefined;
    throw error;
  }
}

function describe(result: Inspection | Failure, isOne: boolean): string {
  if ('error' in result) return `${result.path}: ${result.error}`;
  const { title, version, status, state, owner, stakeholders, stated } = result;
  const marked = (name: (typeof stated)[number], value: string): string =>
    stated.includes(name) ? value : `${value} (not stated)`.trim();
  const lists: [string, string[]][] = [
    ['Date', result.date ? [result.date] : []],
    ['Authors', result.authors],
    ['Supersedes', result.supersedes],
    ['Superseded by', result.superseded_by],
  ];
  const fields = table([
    ...(isOne ? [] : [['File', result.path]]),
    ['Kind', result.kind ?? '(none: read as a PRD)'],
    ['Title', title ? marked('title', title) : '(none)'],
    ['Version', marked('version', version)],
    ['Status', marked('status', status)],
    ['State', state],
    ['Owner', owner ?? '(whoever opens the round)'],
    ['Stakeholders', stakeholders.join(', ') || '(none)'],
    ...lists.flatMap(([label, values]) => (values.length > 0 ? [[label, values.join(', ')]] : [])),
  ]);
  return `${fields}\n\n${result.summary}`.trimEnd();
}
