import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import type { Outline } from '../../domain/flow/outline.js';
import type { Language, SourceFile } from './language.js';

const require = createRequire(import.meta.url);

function firstErrorLine(node: TreeSitter.Node): number {
  const broken = node.isError ? undefined : node.children.find((child) => child?.hasError);
  return broken ? firstErrorLine(broken) : node.startPosition.row + 1;
}

/** Parses each file with tree-sitter, which reads on past a syntax error. */
export async function outlineFiles(
  language: Language,
  files: SourceFile[],
  onFile: () => void = () => {},
): Promise<Outline[]> {
  const treeSitter = require('@vscode/tree-sitter-wasm') as typeof TreeSitter;
  const wasm = (name: string): string => require.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
  await treeSitter.Parser.init({ locateFile: wasm });
  const parser = new treeSitter.Parser();
  const grammars = new Map<string, TreeSitter.Language>();
  const outlines: Outline[] = [];
  for (const { path, text } of files) {
    const name = `tree-sitter-${language.grammars[posix.extname(path)]}.wasm`;
    const grammar = grammars.get(name) ?? (await treeSitter.Language.load(wasm(name)));
    grammars.set(name, grammar);
    const tree = parser.setLanguage(grammar).parse(text);
    if (!tree) throw new Error(`tree-sitter could not read ${path}.`);
    const root = tree.rootNode;
    const syntaxErrorLine = root.hasError ? firstErrorLine(root) : undefined;
    outlines.push({ ...language.outline(root, path), syntaxErrorLine });
    tree.delete();
    onFile();
  }
  return outlines;
}
