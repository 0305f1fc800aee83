import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaNode } from 'execa';
import { packagePath } from '../../config/package.js';

/** The commit of each release that later ones must upgrade from. */
export const RELEASED_COMMITS = { '0.3.0': 'c849ba9' };

/** Builds a release from this repository's history, without its dashboard, and gives its program. */
export async function releasedProgram(version: keyof typeof RELEASED_COMMITS) {
  // Below this package, so that it finds the installed dependencies.
  const cwd = packagePath(`.plenum/releases/${version}`);
  if (!existsSync(join(cwd, 'dist/workflow-bundle.js'))) {
    mkdirSync(cwd, { recursive: true });
    const archive = execa('git', ['archive', RELEASED_COMMITS[version]], {
      cwd: packagePath('.'),
      buffer: false,
    });
    await archive.pipe('tar', ['-x'], { cwd }).catch((cause) => {
      throw new Error(`${version} is not in this clone. Run \`git fetch --unshallow\`.`, { cause });
    });
    for (const folder of ['web', 'test']) rmSync(join(cwd, folder), { recursive: true });
    await execaNode('scripts/build.js', { cwd });
  }
  return join(cwd, 'dist/cli/main.js');
}
