import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { foldersAbove } from '../../../domain/flow/imports.js';
import type { CheckerStart } from '../language.js';

/**
 * The folders that absolute imports start from: the source root, unless it is itself a package,
 * and those from which an import was found. Pyright itself looks beside the importing file.
 */
function importRoots({ files, imports, root }: CheckerStart): string[] {
  const isPackage = files.some(({ path }) => path === posix.join(root, '__init__.py'));
  const found = [...imports].flatMap(([from, destinations]) =>
    [...destinations.values()].flatMap((to) =>
      'root' in to && to.root && to.root !== posix.dirname(from) ? [to.root] : [],
    ),
  );
  return [...new Set([isPackage ? posix.dirname(root) : root, ...found])];
}

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/**
 * Pyright's stubs of the standard library, without those of other packages. For an answer that
 * lies in a stub, Pyright looks for the stub's source. If there is none, it searches along all the
 * imports that lead to the stub, which can take minutes. So each stub gets an empty source.
 */
function writeTypeshed(folder: string): void {
  const pyright = dirname(createRequire(import.meta.url).resolve('pyright/package.json'));
  const stubs = join(pyright, 'dist/typeshed-fallback/stdlib');
  for (const stub of globSync('**/*.pyi', { cwd: stubs })) {
    write(join(folder, 'stubs/sources', stub.replace(/i$/, '')), '');
  }
  symlinkSync(stubs, join(folder, 'stdlib'), 'junction');
}

/** Writes the listed files, and Plenum's own settings for Pyright. Returns the files' folder. */
export function writeScratchProject(start: CheckerStart): string {
  const { files, scratch } = start;
  const contents = new Map(files.map(({ path, text }) => [path, text]));
  const roots = importRoots(start);
  // Without an `__init__.py`, a package named `csv` would lose to the standard library's.
  for (const folder of new Set(files.flatMap(({ path }) => foldersAbove(path)))) {
    const isImportable = roots.some((root) => root === '.' || folder.startsWith(`${root}/`));
    const index = `${folder}/__init__.py`;
    if (isImportable && !contents.has(index) && !contents.has(`${folder}.py`))
      contents.set(index, '');
  }
  const copy = join(scratch, 'listed-files');
  for (const [path, text] of contents) write(join(copy, path), text);
  writeTypeshed(join(scratch, 'typeshed'));
  const settings = {
    include: ['listed-files'],
    exclude: ['nothing'],
    extraPaths: roots.map((root) => join(copy, root)),
    typeshedPath: 'typeshed',
    pythonVersion: '3.13',
    pythonPlatform: 'All',
    typeCheckingMode: 'off',
  };
  write(join(scratch, 'pyrightconfig.json'), JSON.stringify(settings));
  return copy;
}
