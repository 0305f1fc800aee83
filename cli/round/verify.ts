import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { hasCode, notFound } from '../../domain/errors.js';
import { assertWithinBytes, LIMITS } from '../../domain/limits.js';
import { workspacePath } from '../../domain/paths.js';
import type { Verification } from '../../domain/round/verify.js';
import { readText } from '../../domain/text.js';
import { note, print } from '../output.js';

interface VerifyOptions {
  workspace?: string;
  document?: string;
}

export function addVerifyCommand(program: Command): void {
  program
    .command('verify')
    .description("recompute a round's verdict, and compare the document with what was signed")
    .argument('<record>', 'the record of a closed round')
    .option('--workspace <dir>', 'where the document is (default: a folder above the record)')
    .option('--document <file>', 'compare this file instead')
    .action(async (file: string, options: VerifyOptions, command: Command) => {
      const verification = await verify(file, options);
      print(command, verification, describe);
      for (const problem of verification.problems) note(problem);
      if (!verification.ok) process.exitCode = 1;
    });
}

async function verify(file: string, options: VerifyOptions): Promise<Verification> {
  const [{ parseRecord }, { verifyRecord }, { fingerprint }] = await Promise.all([
    import('../../domain/round/record.js'),
    import('../../domain/round/verify.js'),
    import('../../domain/document/fingerprint.js'),
  ]);
  const text = await readIfPresent(file);
  if (text === undefined)
    throw notFound('file_not_found', `${file} is not a file. Check the path.`);
  const record = parseRecord(text, file);
  const version = record.document.content_hash_version ?? 1;
  for (const place of placesOf(record.document.path, file, options)) {
    const document = await readIfPresent(place);
    if (document !== undefined) return verifyRecord(record, fingerprint(document, version).hash);
  }
  return verifyRecord(record, undefined);
}

/** The record names its document from the workspace's root, which is somewhere above the record. */
function placesOf(path: string, record: string, { workspace, document }: VerifyOptions): string[] {
  if (document !== undefined) return [document];
  const roots = workspace === undefined ? [...foldersAbove(resolve(record)), '.'] : [workspace];
  return roots.map((root) => join(root, workspacePath(path)));
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

async function readIfPresent(file: string): Promise<string | undefined> {
  try {
    const bytes = await readFile(file);
    assertWithinBytes(file, bytes.length, LIMITS.documentBytes);
    return readText(bytes, file);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return undefined;
    throw error;
  }
}

function describe(found: Verification): string {
  const { ok, round, outcome, verdict, verdict_follows, document, document_matches } = found;
  return [
    `${ok ? 'Verified' : 'Not verified'}: round ${round} is recorded as ${outcome}.`,
    verdict && `The decisions give ${verdict.state}. ${verdict.reason}`,
    !verdict_follows && 'The recorded verdict does not follow from them.',
    `${document} ${document_matches ? 'matches' : 'does not match'} the record.`,
  ]
    .filter(Boolean)
    .join('\n');
}
