import { readFile, stat } from 'node:fs/promises';
import { badRequest, forbidden, hasCode, notFound } from '../../domain/errors.js';
import { assertWithinBytes, LIMITS } from '../../domain/limits.js';

export async function readIfPresent(file: string): Promise<Uint8Array | undefined> {
  try {
    assertWithinBytes(file, (await stat(file)).size, LIMITS.documentBytes);
    return await readFile(file);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    if (hasCode(error, 'EISDIR'))
      throw badRequest('not_a_file', `${file} is a folder. Name a file.`);
    if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
    throw forbidden('read_refused', `${file} cannot be read. Check its permissions.`);
  }
}

export async function readNamedFile(file: string): Promise<Uint8Array> {
  const bytes = await readIfPresent(file);
  if (!bytes) throw notFound('file_not_found', `${file} does not exist. Check the path.`);
  return bytes;
}
