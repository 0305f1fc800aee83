import type { Language } from '../language.js';
import { BUILTIN_METHODS } from './builtins.js';
import { importsInTypeScript, typeScriptResolver } from './imports.js';
import { outlineTypeScript } from './outline.js';

/** As in sql<{ id: string }>`…`. */
const TAG_TYPE_ARGUMENTS = /(?<=\w)<(?:[^`<>]|<(?:[^`<>]|<[^`<>]*>)*>)*>(?=`)/g;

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
  simplify: (text) => text.replace(TAG_TYPE_ARGUMENTS, (found) => found.replace(/./g, ' ')),
  outline: outlineTypeScript,
  startChecker: async (start) => (await import('./compiler.js')).startCompiler(start),
};
