import {
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createGithubStore } from '../../../adapters/forge/github/store.js';
import { FILE_TIME_LAG_MS } from '../../../adapters/store/folder-listing.js';
import { encodeText } from '../../../domain/text.js';
import { adrText, recordFiles } from '../../fixtures/decision/files.js';
import { logOf, logOn } from '../../fixtures/decision/log.js';
import { discussionText } from '../../fixtures/inbox/work.js';
import { answer } from '../../support/fault-proxy.js';
import type { Folder } from '../../support/folder.js';
import { startGithub } from '../../support/github-emulator.js';

const pathOf = (n: number) => `docs/adr/${String(n).padStart(4, '0')}-x.md`;
const adrs = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [pathOf(n + 1), adrText('X', `Kites word${n + 1}`)]),
  );
/** A file that was written this instant is read once more, in case it changed within the same tick. */
const settle = () => sleep(2 * FILE_TIME_LAG_MS);
const indexFile = (folder: Folder) =>
  folder.path(
    `.plenum/index/${readdirSync(folder.path('.plenum/index')).find((name) => name.endsWith('.db'))}`,
  );

describe.each(['linux', 'darwin'] as const)('a folder, as on %s', (platform) => {
  it('shows each change in the very next answer', async () => {
    const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
    onTestFinished(() => spy.mockRestore());
    const { find, folder } = logOf(adrs(2));
    expect(await find('kites')).toHaveLength(2);
    for (let n = 10; n < 40; n++) {
      folder.write(pathOf(1), adrText('X', `edit${n}`));
      expect(await find(`edit${n}`)).toEqual([pathOf(1)]);
    }
    renameSync(folder.path(pathOf(2)), folder.path(pathOf(3)));
    expect(await find('word2')).toEqual([pathOf(3)]);
    rmSync(folder.path(pathOf(3)));
    expect(await find('word2')).toEqual([]);

    folder.write('a/b/c.discussion.md', discussionText([['Bo', 'Gusts']]));
    expect(await find('gusts')).toEqual(['a/b/c.discussion.md']);
    renameSync(folder.path('a'), folder.path('z'));
    expect(await find('gusts')).toEqual(['z/b/c.discussion.md']);
    rmSync(folder.path('z'), { recursive: true });
    folder.write('z/b/d.discussion.md', discussionText([['Bo', 'Gusts']]));
    expect(await find('gusts')).toEqual(['z/b/d.discussion.md']);
    await settle();
    await find('');
    folder.write('z/b/d.discussion.md', discussionText([['Bo', 'Lulls']]));
    expect(await find('lulls')).toEqual(['z/b/d.discussion.md']);
  });
});

it('follows a change that comes after more events than the kernel keeps', async () => {
  const { find, folder } = logOf({ ...adrs(1), 'other/a': '' });
  await settle();
  await find('');
  for (let n = 0; n < 17_000; n++) writeFileSync(folder.path(`other/${n % 2}`), 'x', { flag: 'a' });
  folder.write(pathOf(1), adrText('X', 'Late'));
  expect(await find('late')).toEqual([pathOf(1)]);
});

it('follows a linked docs folder, and lists a file with two names once', async () => {
  const { find, folder } = logOf({
    'site/prd/x.md': adrText('X', 'Kites'),
    'site/a.discussion.md': discussionText([]),
  });
  symlinkSync('site', folder.path('docs'));
  expect((await find('kites')).sort()).toEqual(['docs/prd/x.md', 'site/a.discussion.md']);
  folder.write('site/prd/x.md', adrText('X', 'Gliders'));
  expect(await find('gliders')).toEqual(['docs/prd/x.md']);
});

it('reads a KEP again when only its kep.yaml has changed', async () => {
  const details = (status: string) => `title: Sidecars\nkep-number: 7\nstatus: ${status}\n`;
  const [kep, yaml] = ['keps/sig-node/7-sidecars/README.md', 'keps/sig-node/7-sidecars/kep.yaml'];
  const { find, folder } = logOf({ [kep]: '# KEP-7: Sidecars\n', [yaml]: details('provisional') });
  await settle();
  expect(await find('', { state: 'open' })).toEqual([kep]);
  folder.write(yaml, details('rejected'));
  expect(await find('', { state: 'rejected' })).toEqual([kep]);
});

describe('the work', () => {
  it('is shared by twenty requests, and not done again after a restart', async () => {
    const { find, folder, seen, log } = logOf({ ...adrs(120), 'notes/a.md': 'Kites' });
    await settle();
    const answers = await Promise.all(Array.from({ length: 20 }, () => find('kites')));
    expect(answers.map(({ length }) => length)).toEqual(Array(20).fill(120));
    expect(seen.reads.toSorted()).toEqual(Object.keys(adrs(120)));
    expect(seen.looks).toBe(1);
    expect(seen.reports.at(0)).toMatch(/50 of 120/);
    expect(seen.reports.at(-1)).toMatch(/120 of 120/);
    await log.close();

    folder.write(pathOf(7), adrText('X', 'Gliders'));
    const restarted = logOn(folder);
    expect(await restarted.find('gliders')).toEqual([pathOf(7)]);
    expect(restarted.seen.reads).toEqual([pathOf(7)]);
  });

  it('for an inbox leaves documents and records unread', async () => {
    const { log, seen } = logOf({
      ...adrs(3),
      ...recordFiles('kites'),
      'a.discussion.md': discussionText([]),
    });
    expect(await log.discussions()).toHaveLength(1);
    expect(seen.reads).toEqual(['a.discussion.md']);
  });

  it('of a long build lets a search answer, which says that it is incomplete', async () => {
    const { log } = logOf(adrs(120));
    // Each reading of the clock finds it a second later.
    let now = Date.now() + 1000;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 1000));
    const page = await log.search({ q: 'kites', limit: 500 }).finally(() => clock.mockRestore());
    expect(page.indexing).toEqual({ done: 50, total: 120 });
    expect(page.items).toHaveLength(50);
    expect(page.warnings).toEqual([expect.stringMatching(/50 of 120.*incomplete/)]);
    await log.build();
    expect(await log.search({ limit: 1 })).toMatchObject({ warnings: [], indexing: undefined });
  });
});

describe('the index is made again', () => {
  const overwrite = (file: string, from: number) =>
    writeFileSync(file, readFileSync(file).fill(7, from));
  const MISHAPS: Record<string, (folder: Folder) => void> = {
    deleted: (folder) => rmSync(indexFile(folder)),
    'deleted with the data folder': (folder) => rmSync(folder.path('.plenum'), { recursive: true }),
    emptied: (folder) => writeFileSync(indexFile(folder), ''),
    overwritten: (folder) => overwrite(indexFile(folder), 0),
    'damaged after its first page': (folder) => overwrite(indexFile(folder), 4096),
  };

  it.each(Object.keys(MISHAPS))('when it is %s, in use or not', async (mishap) => {
    const { find, folder, log } = logOf(adrs(60));
    await settle();
    await find('');
    MISHAPS[mishap]?.(folder);
    folder.write(pathOf(61), adrText('X', 'Kites'));
    expect(await find('kites')).toHaveLength(61);
    await log.close();
    MISHAPS[mishap]?.(folder);
    expect(await logOn(folder).find('kites')).toHaveLength(61);
  });

  it('for other kinds, beside the one that is in use', async () => {
    const { find, folder } = logOf({ ...adrs(1), 'memos/0001-a.md': adrText('X', 'Kites') });
    const other = logOn(folder, { config: { kinds: { adr: { paths: ['memos/*.md'] } } } });
    expect(await find('kites')).toEqual([pathOf(1)]);
    expect(await other.find('kites')).toEqual(['memos/0001-a.md']);
    expect(await find('kites')).toEqual([pathOf(1)]);
  });

  it('and one that nobody has written to for days is then removed', async () => {
    const { find, folder } = logOf({ ...adrs(1), '.plenum/index/old.db': '' });
    utimesSync(folder.path('.plenum/index/old.db'), 1, 1);
    await find('');
    expect(readdirSync(folder.path('.plenum/index'))).toEqual([
      expect.stringMatching(/^\w{16}\.db$/),
    ]);
  });

  it('in memory, where the data folder cannot be made', async () => {
    const { folder } = logOf({ ...adrs(1), file: '' });
    const { find, seen } = logOn(folder, { dataDir: folder.path('file/data') });
    expect(await find('kites')).toEqual([pathOf(1)]);
    expect(seen.reports).toEqual([expect.stringContaining('kept in memory')]);
  });
});

it('follows GitHub and its branch for records, and reads again what GitHub refused', async () => {
  const github = await startGithub({
    files: { ...adrs(1), '.x/a.discussion.md': discussionText([]) },
  });
  onTestFinished(github.close);
  const store = createGithubStore(github.config, github.env);
  const { log, find, seen } = logOf({}, { store });
  github.proxy.inject(/^GET .*git\/blobs/, answer(403));
  expect((await log.search({})).warnings).toEqual([expect.stringContaining(pathOf(1))]);
  expect(await find('kites')).toEqual([pathOf(1)]);

  const changes = (files: Record<string, string>) =>
    Object.entries(files).map(([path, text]) => ({
      path,
      revision: null,
      bytes: encodeText(text),
    }));
  await store.write(changes({ [pathOf(2)]: adrText('X', 'Gliders') }), 'Add');
  await store
    .onBranch?.('plenum-records')
    .write(changes(recordFiles('kites', { objection: 'Seagulls' })), 'Record');
  seen.reads.length = 0;
  expect(await find('gliders')).toEqual([pathOf(2)]);
  expect(await find('seagulls')).toEqual(['docs/prd/kites.md']);
  expect(await log.closedRounds()).toMatchObject([{ permanent_id: 'prd:kites:1' }]);
  expect(seen.reads).toEqual([pathOf(2)]);
});
