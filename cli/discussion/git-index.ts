import { relative, resolve } from 'node:path';
import { execa } from 'execa';
import { badRequest } from '../../domain/errors.js';

const REGULAR_FILE = '100644';

/** What is staged in the git repository around the current folder. Paths are relative to that folder. */
export class GitIndex {
  private constructor(private readonly top: string) {}

  static async open(): Promise<GitIndex> {
    return new GitIndex(await gitText(['rev-parse', '--show-cdup']));
  }

  /** The files that the next commit adds or changes. */
  async changedFiles(): Promise<string[]> {
    const names = await gitText([
      'diff',
      '--cached',
      '--no-relative',
      '--name-only',
      '--diff-filter=ACMRT',
      '-z',
    ]);
    return names
      .split('\0')
      .filter(Boolean)
      .map((name) => relative('.', resolve(this.top, name)));
  }

  async read(file: string): Promise<Uint8Array | undefined> {
    const entry = await gitText(['ls-files', '--stage', '-z', '--', file]);
    const [, blob] = /^100\d+ (\w+) 0\t/.exec(entry) ?? [];
    return blob === undefined ? undefined : git(['cat-file', 'blob', blob]);
  }

  /** Stages these bytes, whatever the working tree holds. */
  async write(file: string, bytes: Uint8Array): Promise<void> {
    const blob = await gitText(['hash-object', '-w', '--stdin'], bytes);
    const name = relative(resolve(this.top), resolve(file)).replaceAll('\\', '/');
    await git(['update-index', '--add', '--cacheinfo', REGULAR_FILE, blob, name]);
  }
}

async function git(args: string[], input?: Uint8Array): Promise<Uint8Array> {
  const result = await execa('git', ['--literal-pathspecs', ...args], {
    input,
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  const reason =
    Buffer.from(result.stderr ?? '')
      .toString()
      .trim() || result.shortMessage;
  throw badRequest('git_failed', `--staged needs git and a repository to run in: ${reason}`);
}

async function gitText(args: string[], input?: Uint8Array): Promise<string> {
  return Buffer.from(await git(args, input))
    .toString()
    .replace(/\n$/, '');
}
