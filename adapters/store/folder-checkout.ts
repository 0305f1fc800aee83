import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { hasCode } from '../../domain/errors.js';
import { isMissing } from './folder-paths.js';
import type { Checkout } from './store.js';

const BRANCHES = 'refs/heads/';
/** What the HEAD file names where the refs are in git's binary reftable format. */
const REFTABLE = '.invalid';

/** Reads git's own files, which is quick and needs no git. */
export async function checkoutOf(folder: string): Promise<Checkout | undefined> {
  const link = /^gitdir: (.+)/.exec((await textAt(folder, '.git')) ?? '')?.[1];
  const gitDir = resolve(folder, link ?? '.git');
  const head = await textAt(gitDir, 'HEAD');
  if (head === undefined)
    return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder));
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1];
  if (branch === REFTABLE) return askGit(gitDir);
  return { branch, hasBranch: (name) => hasRef(gitDir, BRANCHES + name) };
}

async function hasRef(gitDir: string, ref: string): Promise<boolean> {
  // A linked work tree has its own HEAD, and shares the branches.
  const shared = resolve(gitDir, (await textAt(gitDir, 'commondir')) ?? '');
  if (await textAt(shared, ref)) return true;
  return `${await textAt(shared, 'packed-refs')}\n`.includes(` ${ref}\n`);
}

/** Undefined if git is not installed, or cannot read the repository. */
async function askGit(gitDir: string): Promise<Checkout | undefined> {
  const git = (...args: string[]): Promise<{ failed: boolean; stdout: string }> =>
    execa('git', ['--git-dir', gitDir, ...args], { reject: false });
  const { failed, stdout } = await git('branch', '--show-current');
  if (failed) return undefined;
  return {
    branch: stdout || undefined,
    hasBranch: async (name) => !(await git('show-ref', '--verify', BRANCHES + name)).failed,
  };
}

async function textAt(folder: string, name: string): Promise<string | undefined> {
  try {
    return (await readFile(join(folder, name), 'utf8')).trim();
  } catch (error) {
    if (isMissing(error) || hasCode(error, 'EISDIR', 'EACCES', 'EPERM')) return undefined;
    throw error;
  }
}
