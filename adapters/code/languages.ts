import { posix } from 'node:path';
import type { Language } from './language.js';
import { python } from './python/index.js';
import { typescript } from './typescript/index.js';

export const LANGUAGES: Language[] = [python, typescript];

export function languageOf(file: string): Language | undefined {
  return LANGUAGES.find(({ grammars }) => posix.extname(file) in grammars);
}
