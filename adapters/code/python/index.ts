import type { Language } from '../language.js';
import { BUILTIN_METHODS } from './builtins.js';
import { commandsInPyproject, importsInPython, pythonResolver } from './imports.js';
import { outlinePython } from './outline.js';
import { readPythonSource } from './source-text.js';

export const python: Language = {
  name: 'Python',
  checkerName: 'Pyright',
  grammars: { '.py': 'python' },
  settingsFiles: /^(pyproject\.toml|setup\.(py|cfg))$/,
  importsIn: importsInPython,
  importResolver: pythonResolver,
  commandsIn: commandsInPyproject,
  builtinMethods: BUILTIN_METHODS,
  readSource: readPythonSource,
  outline: outlinePython,
  startChecker: async (start) => (await import('./pyright.js')).startPyright(start),
};
