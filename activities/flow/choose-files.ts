// Which files a flow is drawn from: those that the request lists, or those that imports lead to.
import { posix } from 'node:path';
import { languageOf } from '../../adapters/code/languages.js';
import { notFound } from '../../domain/errors.js';
import { groupBy } from '../../domain/flow/feature.js';
import { foldersAbove } from '../../domain/flow/imports.js';
import { nearest } from '../../domain/flow/nearest.js';
import {
  checkEntryListed,
  checkFileCount,
  coveredBy,
  listedName,
} from '../../domain/flow/request.js';
import { LIMITS } from '../../domain/limits.js';
import type { SourceSet } from './source-set.js';

/** How many files are read that the entry point does not import, but that may wire it up. */
const MAX_SURROUNDING_FILES = 300;

export interface Choice {
  paths: string[];
  /** The request's own spelling of the paths that it names. */
  given: Map<string, string>;
  /** The files that are chosen only because they may wire the others up. */
  surrounding: string[];
}

/** How much of a mistyped name a file's name must share to be suggested. */
const LEAST_LIKENESS = 0.5;

function missingFile(sources: SourceSet, name: string, role: string): Error {
  const { project, paths, language } = sources;
  const path = project.storePath(project.mountedPath(name));
  const names = paths
    .filter((one) => languageOf(one) === language)
    .map((one) => project.nameOf(one));
  const meant =
    names.find((one) => one.endsWith(`/${name}`)) ??
    nearest(name, names, String, LEAST_LIKENESS)[0];
  return notFound(
    'file_not_found',
    `${name} is ${role}, but ${path} does not exist. Files are relative to src_root, and src_root to project_root.${meant ? ` Did you mean ${meant}?` : ''}`,
  );
}

export async function listedFiles(
  sources: SourceSet,
  items: string[],
  entry: string,
): Promise<Choice> {
  const { project, language } = sources;
  const listed = [...new Set(items.map(listedName))].sort();
  const existing = new Set(sources.paths);
  const given = new Map([[project.mountedPath(entry), entry]]);
  const covered = new Set<string>();
  const others: string[] = [];
  for (const name of listed) {
    const path = project.mountedPath(name);
    const covers = coveredBy(name);
    const below = existing.has(path)
      ? []
      : sources.paths.filter((one) => covers(project.nameOf(one)));
    // Tests count only where the item itself names them.
    const code = below.filter(
      (one) => languageOf(one) === language && (sources.isTest(`${path}/`) || !sources.isTest(one)),
    );
    for (const one of code) covered.add(one);
    if (code.length > 0) continue;
    if (languageOf(name) === language) given.set(path, name);
    else if (existing.has(path) || below.length > 0 || /\.\w+$/.test(name)) others.push(name);
    else project.notes.push(`Warning: ${name} is in the files list, but no file was found for it.`);
  }
  if (others.length > 0)
    project.notes.push(`Passed over, as not ${language.name}: ${others.join(', ')}.`);
  const paths = [...new Set([...given.keys(), ...covered])];
  checkFileCount(paths.length);
  await sources.read(paths);
  for (const [path, name] of given) {
    if (sources.textOf(path) === undefined) throw missingFile(sources, name, 'in the files list');
  }
  checkEntryListed(items, entry);
  return { paths, given, surrounding: [] };
}

/** Adds these files and what they import, nearest first. False if the limit cut that short. */
async function addWithImports(
  sources: SourceSet,
  chosen: Set<string>,
  starts: string[],
  limit: number,
): Promise<boolean> {
  for (let level = starts; level.length > 0;) {
    const fresh = [...new Set(level)].filter((path) => !chosen.has(path));
    const taken = fresh.slice(0, limit - chosen.size);
    for (const path of taken) chosen.add(path);
    await sources.readFound(taken);
    if (taken.length < fresh.length) return false;
    level = taken
      .flatMap((path) => sources.importedBy(path))
      .filter((path) => !sources.isTest(path));
  }
  return true;
}

function sharedLength(one: string, other: string): number {
  return foldersAbove(one).find((folder) => other.startsWith(`${folder}/`))?.length ?? 0;
}

/**
 * What mounts a route, provides a class or fills a table imports the flow's files, and not the
 * other way round. Those that lead to the entry point come first, then the importers of the files
 * that few others import.
 */
function wiringFiles(
  sources: SourceSet,
  candidates: string[],
  entry: string,
  reached: Set<string>,
): string[] {
  const edges = candidates.flatMap((from) => sources.importedBy(from).map((to) => ({ from, to })));
  const edgesTo = groupBy(edges, ({ to }) => to);
  const importersOf = (path: string): string[] => (edgesTo.get(path) ?? []).map(({ from }) => from);
  const ambient = candidates.filter((path) =>
    sources.language.ambient?.test(sources.textOf(path) ?? ''),
  );
  const leading = new Set([entry]);
  for (const path of leading) for (const importer of importersOf(path)) leading.add(importer);
  const importers = [...reached].map(importersOf).sort((one, other) => one.length - other.length);
  return [...leading, ...ambient, ...importers.flat()];
}

export async function importedFiles(sources: SourceSet, name: string): Promise<Choice> {
  const { project } = sources;
  const entry = project.mountedPath(name);
  await sources.read([entry]);
  if (sources.textOf(entry) === undefined) throw missingFile(sources, name, 'the entry file');
  const chosen = new Set<string>();
  await addWithImports(sources, chosen, [entry], LIMITS.flowFiles);
  const reached = new Set(chosen);

  const homes = new Set(
    [...sources.settings.keys()]
      .filter((path) => !posix.basename(path).includes('config'))
      .map((path) => posix.dirname(path)),
  );
  const home = foldersAbove(entry).find((folder) => homes.has(folder)) ?? project.mountedPath('.');
  const around = sources
    .codeBelow(home)
    .sort((one, other) => sharedLength(other, entry) - sharedLength(one, entry));
  const candidates = around.slice(0, LIMITS.flowFiles);
  await sources.readFound(candidates);
  const limit = Math.min(LIMITS.flowFiles, reached.size + MAX_SURROUNDING_FILES);
  const isWhole = await addWithImports(
    sources,
    chosen,
    wiringFiles(sources, candidates, entry, reached),
    limit,
  );
  if (!isWhole || around.length > candidates.length) {
    project.notes.push(
      `The project is large, so only the ${chosen.size} files nearest to the entry point were read. Middleware and providers that are set up in other files are not drawn.`,
    );
  }
  return {
    paths: [...chosen],
    given: new Map([[entry, name]]),
    surrounding: [...chosen].filter((path) => !reached.has(path)),
  };
}
