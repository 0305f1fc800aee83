import type { Node } from '@vscode/tree-sitter-wasm';
import type { Checker } from '../../domain/flow/feature.js';
import type { Destination, ImportTable } from '../../domain/flow/imports.js';
import type { Outline } from '../../domain/flow/outline.js';

export interface SourceFile {
  /** Relative, with forward slashes. */
  path: string;
  /** With LF line ends. */
  text: string;
}

/** All that a type checker gets to see. */
export interface Sources {
  files: SourceFile[];
  /** The folder that the request calls `src_root`, on the same footing as the files' paths. */
  root: string;
  imports: ImportTable;
}

/** What decides where an import leads. */
export interface Layout {
  /** Every file of the project, read or not. */
  paths: ReadonlySet<string>;
  folders: ReadonlySet<string>;
  root: string;
  /** The texts of the language's settings files, by path. */
  settings: ReadonlyMap<string, string>;
}

export type ImportResolver = (from: string, specifier: string) => Destination;

export interface CheckerStart extends Sources {
  /** An empty folder, which is removed afterwards. */
  scratch: string;
}

/** A new language is one module that exports one of these, and a line in `languages.ts`. */
export interface Language {
  name: string;
  checkerName: string;
  /** The tree-sitter grammar for each file extension. */
  grammars: Record<string, string>;
  /** The names of the files that mark a project's folder, or say where imports lead. */
  settingsFiles: RegExp;
  /** Text by which a file affects others that it has no import in common with. */
  ambient?: RegExp;
  /** The modules that a text imports, found without parsing it. It may name too many. */
  importsIn(text: string): string[];
  importResolver(layout: Layout): ImportResolver;
  /** The commands that a settings file declares. */
  commandsIn?(settings: SourceFile): { specifier: string; symbol: string }[];
  builtinMethods: ReadonlySet<string>;
  /** For a language whose files can name their own encoding. Gives LF line ends. */
  readSource?: (bytes: Uint8Array, path: string) => string;
  /** The text with blanks in the place of what is valid, holds no call, and trips the grammar. */
  simplify?(text: string, root: Node): string;
  outline(root: Node, file: string): Outline;
  /** The checker ends with the process that started it. */
  startChecker(start: CheckerStart): Promise<Checker>;
}
