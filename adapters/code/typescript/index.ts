import type { Node } from '@vscode/tree-sitter-wasm';
import type { Language } from '../language.js';
import { BUILTIN_METHODS } from './builtins.js';
import { importsInTypeScript, typeScriptResolver } from './imports.js';
import { outlineTypeScript } from './outline.js';

/** The grammar does not know a tag's type arguments, as in sql<{ id: string }>`…`. */
function withoutTagTypes(text: string, root: Node): string {
  return root.descendantsOfType('type_arguments').reduce((rest, node) => {
    if (!node || node.hasError || text[node.endIndex] !== '`') return rest;
    const blank = node.text.replace(/./g, ' ');
    return rest.slice(0, node.startIndex) + blank + rest.slice(node.endIndex);
  }, text);
}

export const typescript: Language = {
  name: 'TypeScript or JavaScript',
  checkerName: 'The TypeScript compiler',
  grammars: {
    '.ts': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.tsx': 'tsx',
    '.js': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.jsx': 'javascript',
  },
  settingsFiles: /^([tj]sconfig.*|package)\.json$/,
  ambient: /\bdeclare (module|global)\b|\.decorate(Request|Reply)?\(|\baddHook\(|autoload['"]/,
  importsIn: importsInTypeScript,
  importResolver: typeScriptResolver,
  builtinMethods: BUILTIN_METHODS,
  simplify: withoutTagTypes,
  outline: outlineTypeScript,
  startChecker: async (start) => (await import('./compiler.js')).startCompiler(start),
};
