import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '../domain/hash.js';

export const STAGING_SUFFIX = '.plenum-tmp';

/** Where new content waits. The name is fixed, so a retry reuses what a killed writer left. */
export function stagingPath(file: string): string {
  return join(dirname(file), `.${sha256(basename(file)).slice(0, 16)}${STAGING_SUFFIX}`);
}

/** Puts the bytes on disk, ready for an atomic rename. One writer at a time. */
export async function stage(staged: string, bytes: Uint8Array, mode?: number): Promise<void> {
  await mkdir(dirname(staged), { recursive: true });
  await rm(staged, { force: true });
  const handle = await open(staged, 'wx');
  try {
    if (mode !== undefined) await handle.chmod(mode);
    await handle.writeFile(bytes);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Makes the renames in a folder survive a power loss. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** For writers that hold no lock, so each stages under a name of its own. */
export async function writeDurably(file: string, bytes: Uint8Array, mode?: number): Promise<void> {
  const staged = stagingPath(file + randomUUID());
  await stage(staged, bytes, mode);
  await rename(staged, file);
  await syncFolder(dirname(file));
}
