import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

export const VERSION = (require('plenum/package.json') as { version: string }).version;

/** A file that ships with Plenum, whether it runs from its source or from `dist/`. */
export function packagePath(path: string): string {
  return join(dirname(require.resolve('plenum/package.json')), path);
}
