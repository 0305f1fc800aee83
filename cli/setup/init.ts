import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { configPath } from '../../config/load.js';
import { conflict, hasCode } from '../../domain/errors.js';
import type { WorkspaceOptions } from '../options.js';

export async function writeStarterConfig(options: WorkspaceOptions): Promise<{ path: string }> {
  const path = configPath(options.workspace, options.config);
  const starter = await readFile(new URL('starter.yaml', import.meta.url));
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, starter, { flag: 'wx' }).catch((error: unknown) => {
    if (!hasCode(error, 'EEXIST')) throw error;
    throw conflict('config_exists', `${path} exists already. Edit it, or move it away first.`);
  });
  return { path };
}
