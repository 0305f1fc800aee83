import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { createGiteaStore } from '../../adapters/forge/gitea/store.js';
import { codeownersOf } from '../../adapters/store/codeowners.js';
import { TransientError } from '../../domain/errors.js';
import { storeContract } from '../adapters/store/contract.js';
import { faults } from '../support/fault-proxy.js';
import { startGitea, type TestGitea } from '../support/gitea.js';

let gitea: TestGitea;
beforeAll(async () => {
  gitea = await startGitea({
    files: { 'docs/a.md': 'a', 'docs/deep/b.md': 'b' },
    settings: { api: { MAX_RESPONSE_ITEMS: 3, DEFAULT_GIT_TREES_PER_PAGE: 100 } },
  });
});
beforeEach(() => gitea.proxy.reset());
afterAll(() => gitea.close());

const open = (settings = {}) => createGiteaStore({ ...gitea.config, ...settings }, gitea.env);
const create = (...paths: string[]) =>
  paths.map((path) => ({ path, revision: null, bytes: Buffer.from(path) }));

storeContract('gitea', async () => ({ open, close: async () => undefined }));

it('makes one commit of files written together, even if its reply is lost', async () => {
  const [store, changes] = [open(), create('one/a.md', 'one/b.md', 'two/c.md')];
  const before = await store.commits!.tip();
  gitea.proxy.inject(/POST .*contents/, faults.lostReply);
  await expect(store.write(changes, 'Write')).rejects.toBeInstanceOf(TransientError);
  expect(await store.write(changes, 'Write')).toHaveLength(3);
  const [last] = await gitea.admin('GET', 'commits?limit=1');
  expect(last).toMatchObject({ parents: [{ sha: before.commit }], files: { length: 3 } });
});

it.each([
  ['another file', 'theirs.md', undefined],
  ['the same file', 'contested.md', 'revision_conflict'],
])('keeps a commit to %s that a person makes meanwhile', async (_, path, code) => {
  gitea.proxy.inject(/POST .*contents/, async (_, forward) => {
    await gitea.writeFile(path, 'theirs');
    return forward();
  });
  const writing = open().write(create(code ? path : 'ours.md'), 'Write');
  expect(
    await writing.then(
      () => undefined,
      (error) => error.code,
    ),
  ).toBe(code);
  expect(await gitea.readFile(path)).toBe('theirs');
});

it('is refused by a protected branch, and starts a side branch instead', async () => {
  onTestFinished(await gitea.protect());
  await expect(open().write(create('record.md'), 'Write')).rejects.toMatchObject({
    code: 'write_refused',
    message: expect.stringContaining('Let Plenum push there'),
  });
  const records = () => open().onBranch!('plenum/records');
  expect(await records().list()).toEqual([]);
  await Promise.all(
    ['record.md', 'second.md'].map((path) => records().write(create(path), 'Write')),
  );
  for (const path of ['record.md', 'second.md', 'docs/a.md'])
    expect(await records().read(path)).toBeDefined();
  expect(await records().onDefaultBranch!().read('record.md')).toBeUndefined();
  // Its name is the start of the other's, and it has nothing to add.
  const same = open().onBranch!('plenum/rec');
  await same.write([{ path: 'docs/a.md', revision: null, bytes: Buffer.from('a') }], 'Write');
  expect((await same.commits!.tip()).commit).toBe((await open().commits!.tip()).commit);
});

it.each([
  [{ branch: 'mai' }, 'no branch mai'],
  [{ repo: 'acme/other', branch: 'main' }, 'gitea.repo'],
])('does not read %o as empty', async (settings, words) => {
  await expect(open(settings).list()).rejects.toThrow(words);
});

it('reads an empty repository as empty, and says why it cannot write', async () => {
  await gitea.admin('POST', '/orgs/acme/repos', { name: 'empty' });
  const store = open({ repo: 'acme/empty' });
  expect(await store.list()).toEqual([]);
  await expect(store.write(create('x.md'), 'Write')).rejects.toThrow('push a first commit');
});

it('reads an unchanged file again with one request', async () => {
  const store = open();
  await store.read('docs/a.md');
  gitea.proxy.reset();
  await store.read('docs/a.md');
  expect(gitea.proxy.requests).toHaveLength(1);
});

describe('the changes of a pull request', () => {
  const changesOf = async (number: number) => {
    const commits = open().commits!;
    return commits.changes((await commits.tip()).commit, await gitea.headOf(number));
  };

  it('are its own, from a fork, however often the base is merged into it', async () => {
    const ann = gitea.as('ann');
    const number = await ann.openPull({
      files: { 'docs/a.md': 'new', 'docs/deep/b.md': null },
      fork: true,
    });
    for (const round of [1, 2, 3]) {
      await gitea.writeFile('moving.md', `${round}`);
      await ann.mergeBaseInto(number);
      await ann.push(number, { 'added.md': `${round}` });
    }
    await gitea.writeFile('moving.md', 'last');
    const id = expect.stringMatching(/^[0-9a-f]{40}$/);
    expect(await changesOf(number)).toEqual([
      { path: 'added.md', before: null, after: id },
      { path: 'docs/a.md', before: id, after: id },
      { path: 'docs/deep/b.md', before: id, after: null },
    ]);
    const file = await open()
      .commits!.at(await gitea.headOf(number))
      .read('docs/a.md');
    expect(Buffer.from(file!.bytes).toString()).toBe('new');
  });

  it('are none for a commit that the base has', async () => {
    const [tip, older] = await gitea.admin('GET', 'commits?limit=2');
    expect(await open().commits!.changes(tip.sha, older.sha)).toEqual([]);
  });
});

describe('CODEOWNERS', () => {
  const RULES = String.raw`
# Every line that fits counts.
text/.*\\.md   @ann   # and a comment @bo
!(text|src)/.*	@bo nobody
*.txt @cy
(?i)SRC/[a-c]\ \#\\d+ dee
src/(?!x).* @ann
src/( @ann
/text/a.md @cy
text @dee
`;

  it('gives the owners whom Gitea itself asks', async () => {
    await gitea.writeFile('.github/CODEOWNERS', '* @dee');
    await gitea.writeFile('.gitea/CODEOWNERS', RULES);
    for (const [path, expected] of Object.entries({
      'text/a.md': ['ann'],
      'text/a-md': [],
      'notes/b.txt': ['bo', 'cy'],
      'src/b #12': ['dee'],
    })) {
      const number = await gitea.as('ann-lee').openPull({ files: { [path]: 'New' } });
      const { owners } = await codeownersOf(open(), path);
      expect(
        owners.filter((owner) => owner !== 'nobody'),
        path,
      ).toEqual(expected);
      expect((await gitea.requestedReviewers(number)).toSorted(), path).toEqual(expected);
    }
  });

  it('is read the same way at a commit, with the one at the root first', async () => {
    await gitea.writeFile('CODEOWNERS', 'te.t/.* @acme/all-writers');
    const commits = open().commits!;
    expect(await codeownersOf(commits.at((await commits.tip()).commit), 'text/a.md')).toEqual({
      owners: ['acme/all-writers'],
      file: 'CODEOWNERS',
    });
  });
});
