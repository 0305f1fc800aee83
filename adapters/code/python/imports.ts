import { posix } from 'node:path';
import { groupBy } from '../../../domain/flow/feature.js';
import { foldersAbove, submodule, type Destination } from '../../../domain/flow/imports.js';
import type { ImportResolver, Layout, SourceFile } from '../language.js';

const IMPORT =
  /(?:^|[;:])[ \t]*(?:from[ \t]*([.\p{ID_Continue}]+)[ \t]+)?import\b[ \t]*(\([^)]*|[^\n;]*)/gmu;
const IMPORT_CALL = /\bimport_module\(\s*["'](\w[\w.]*)["']/g;
const SCRIPTS_TABLE = /^\[(?:project\.(?:gui-)?|tool\.poetry\.)scripts\]([^[]*)/gm;

/** `a.b.c` also imports `a` and `a.b`. */
function withParents(module: string): string[] {
  return module.split('.').map((_part, index, parts) => parts.slice(0, index + 1).join('.'));
}

export function importsInPython(text: string): string[] {
  const code = text.replace(/#.*|\\\r?\n/g, ' ');
  const loaded = [...code.matchAll(IMPORT_CALL)].flatMap(([, module = '']) => withParents(module));
  const stated = [...code.matchAll(IMPORT)].flatMap(([, from, list = '']) => {
    const names = list.split(',').flatMap((item) => /[.\p{ID_Continue}]+/u.exec(item)?.[0] ?? []);
    return from
      ? [from, ...names.map((name) => submodule(from, name))]
      : names.flatMap(withParents);
  });
  return [...stated, ...loaded];
}

export function commandsInPyproject({ text }: SourceFile): { specifier: string; symbol: string }[] {
  return [...text.matchAll(SCRIPTS_TABLE)]
    .flatMap(([, table = '']) => [...table.matchAll(/^[^#\n]*["']([\w.]+):([\w.]+)/gm)])
    .map(([, specifier = '', symbol = '']) => ({ specifier, symbol }));
}

/**
 * An absolute import starts from a folder above the importing file that is no package, from its
 * `src`, or from the source root. Failing those, a package of that name anywhere in the project.
 */
export function pythonResolver({ paths, folders, root: sourceRoot }: Layout): ImportResolver {
  const isPackage = (folder: string): boolean => paths.has(`${folder}/__init__.py`);
  const withCode = new Set([...paths].filter((path) => path.endsWith('.py')).flatMap(foldersAbove));
  const topFolders = groupBy(
    [...withCode].filter((folder) => !isPackage(posix.dirname(folder))),
    (folder) => posix.basename(folder),
  );

  function fileAt(module: string): string | undefined {
    return [`${module}/__init__.py`, `${module}.py`].find((path) => paths.has(path));
  }

  function relative(from: string, dots: string, path: string): Destination {
    const module = posix.join(posix.dirname(from), '../'.repeat(dots.length - 1), path, '.');
    const file = fileAt(module);
    if (file) return { kind: 'file', path: file };
    return folders.has(module) ? { kind: 'folder', path: module } : { kind: 'missing' };
  }

  function absolute(from: string, path: string): Destination {
    const [top = ''] = path.split('/');
    const above = [...foldersAbove(from), '.'];
    const near = [...above.flatMap((folder) => [folder, `${folder}/src`]), sourceRoot].filter(
      (folder) => !isPackage(folder),
    );
    const elsewhere = (topFolders.get(top) ?? []).filter(
      (folder) => isPackage(folder) || top !== path,
    );
    // A script finds the files beside it, even within a package.
    const roots = [
      ...near,
      ...elsewhere.map((folder) => posix.dirname(folder)),
      sourceRoot,
      posix.dirname(from),
    ];
    for (const root of roots) {
      const file = fileAt(posix.join(root, path));
      if (file && file !== from) return { kind: 'file', path: file, root };
    }
    const folder = near.map((root) => posix.join(root, path)).find((one) => withCode.has(one));
    if (folder) return { kind: 'folder', path: folder };
    return { kind: near.some((root) => isPackage(posix.join(root, top))) ? 'missing' : 'package' };
  }

  return (from, specifier) => {
    const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(specifier) ?? [];
    const path = dotted.replaceAll('.', '/');
    return dots ? relative(from, dots, path) : absolute(from, path);
  };
}
