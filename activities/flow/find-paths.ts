// Which folders are walked to learn what files a flow's imports may lead to.
import { posix } from 'node:path';
import type { Language } from '../../adapters/code/language.js';
import { languageOf } from '../../adapters/code/languages.js';
import { foldersAbove } from '../../domain/flow/imports.js';
import { isGlob } from '../../domain/flow/request.js';
import type { ProjectFiles } from './project-files.js';

/** An import may depend on these without naming them. */
const UNNAMED_FOLDERS = ['src', 'lib', 'libs', 'packages', 'config'];

/** For a list of plain files: only the folders on the way to them, and those that their imports name. */
async function narrowWay(
  project: ProjectFiles,
  language: Language,
  listed: string[],
): Promise<(folder: string) => boolean> {
  const paths = listed.map((name) => project.mountedPath(name));
  const onTheWay = new Set(paths.flatMap(foldersAbove));
  const named = new Set(UNNAMED_FOLDERS);
  for (const path of paths.filter((one) => languageOf(one) === language)) {
    const text = await project.readMounted(path, language.readSource);
    for (const specifier of language.importsIn(text ?? ''))
      for (const part of [...specifier.split('/'), ...specifier.split('.')]) named.add(part);
  }
  return (folder) => onTheWay.has(folder) || named.has(posix.basename(folder));
}

/** Mounted paths. `listed` are the items of `files`. */
export async function findPaths(
  project: ProjectFiles,
  language: Language,
  entry: string,
  listed?: string[],
): Promise<string[]> {
  const folders = [entry, ...(listed ?? [])]
    .filter((name) => !isGlob(name))
    .map((name) => (languageOf(name) ? posix.dirname(name) : name));
  if (!listed || listed.some(isGlob)) return project.list(folders);
  const items = new Set(listed.map((name) => project.mountedPath(name)));
  const isNear = await narrowWay(project, language, listed);
  const isListed = (folder: string): boolean =>
    [folder, ...foldersAbove(folder)].some((one) => items.has(one));
  const near = await project.list(folders, (folder) => isNear(folder) || isListed(folder));
  // The imports of a listed folder's files are not known yet.
  return near.some((path) => isListed(posix.dirname(path))) ? project.list(folders) : near;
}
