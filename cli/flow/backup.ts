import { constants, copyFile, readFile } from 'node:fs/promises';
import { forbidden, hasCode, messageOf } from '../../domain/errors.js';
import { isOwnOutput, type OutputFile, type OutputFormat } from './output-files.js';

async function isBlankOrMissing(path: string): Promise<boolean> {
  try {
    return (await readFile(path, 'utf8')).trim() === '';
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return true;
    throw error;
  }
}

async function copyToFreeName(path: string): Promise<string> {
  for (let number = 1; ; number++) {
    const backup = number === 1 ? `${path}.bak` : `${path}.${number}.bak`;
    try {
      await copyFile(path, backup, constants.COPYFILE_EXCL);
      return backup;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
}

/** Copies a file that a person may have written or edited, before it is replaced. Returns the copy's path. */
export async function keepIfForeign(
  { path, text }: OutputFile,
  format: OutputFormat,
): Promise<string | undefined> {
  try {
    if ((await isBlankOrMissing(path)) || (await isOwnOutput(path, format, text))) return undefined;
    return await copyToFreeName(path);
  } catch (error) {
    throw forbidden('write_refused', `Cannot write ${path}: ${messageOf(error)}`);
  }
}
