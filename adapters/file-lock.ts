import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';

const RETRY_MS = 3;

/** A kernel lock. It ends with the last process that holds it, so a kill leaves nothing stale. */
export interface FileLock {
  fd: number;
  release(): void;
}

export function tryFileLock(file: string): FileLock | undefined {
  const fd = openSync(file, 'a');
  if (tryLock(fd)) return { fd, release: () => closeSync(fd) };
  closeSync(fd);
  return undefined;
}

/** Polls, because a blocking wait would take up a thread that the lock's holder needs. */
export async function acquireFileLock(file: string): Promise<FileLock> {
  for (;;) {
    const lock = tryFileLock(file);
    if (lock) return lock;
    await sleep(RETRY_MS);
  }
}
