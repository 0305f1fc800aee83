import { posix } from 'node:path';

/** Where an import leads. */
export type Destination =
  /** `root` is the folder from which an absolute Python import finds it. */
  | { kind: 'file' | 'folder'; path: string; root?: string }
  /** An installed package, a file that holds no code, or a project file that does not exist. */
  | { kind: 'package' | 'data' | 'missing' };

/** By importing file, then by module as it is written. */
export type ImportTable = Map<string, Map<string, Destination>>;

/** Python's `from . import b` or `from a import b` may name the module `.b` or `a.b`. */
export function submodule(specifier: string, name: string): string {
  return specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`;
}

/** Nearest first, without the root `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}
