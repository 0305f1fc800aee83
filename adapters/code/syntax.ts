import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import type { Outline } from '../../domain/flow/outline.js';
import type { Language, SourceFile } from './language.js';
import { OutlineBuilder } from './outline-builder.js';

const require = createRequire(import.meta.url);

/** The grammar trips over a bare `&` in JSX, which is valid and hides no code. */
function isBareAmpersand({ parent, text }: TreeSitter.Node): boolean {
  const holder = parent?.type === 'string' ? parent.parent : parent;
  return /^jsx_(element|attribute)$/.test(holder?.type ?? '') && /^&[^<{]*$/.test(text);
}

function firstErrorLine(node: TreeSitter.Node): number | undefined {
  if (node.isError && isBareAmpersand(node)) return undefined;
  const broken = node.isError ? [] : node.children.filter((child) => child?.hasError);
  if (broken.length === 0) return node.startPosition.row + 1;
  return broken.map((child) => (child ? firstErrorLine(child) : undefined)).find(Boolean);
}

/** Undefined if the work overflows the stack, as generated code can make it do. */
export function withinStack<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function outlineOf(language: Language, root: TreeSitter.Node, path: string): Outline {
  const outline = withinStack(() => ({
    ...language.outline(root, path),
    syntaxErrorLine: root.hasError ? firstErrorLine(root) : undefined,
  }));
  return outline ?? { ...new OutlineBuilder(path, {}).outline, syntaxErrorLine: 1 };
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
    let tree = parser.setLanguage(grammar).parse(text);
    if (tree?.rootNode.hasError && language.simplify) {
      const simpler = language.simplify(text, tree.rootNode);
      tree.delete();
      tree = parser.parse(simpler);
    }
    if (!tree) throw new Error(`tree-sitter could not read ${path}.`);
    outlines.push(outlineOf(language, tree.rootNode, path));
    tree.delete();
    onFile();
  }
  return outlines;
}
