import { chmodSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import { readNamedFile } from '../../../cli/discussion/files.js';
import { packagePath } from '../../../config/package.js';
import { tempFolder } from '../../support/folder.js';

function setUp(files) {
  const folder = tempFolder({ 'outside/secret.md': 'secret', ...files });
  onTestFinished(folder.remove);
  const options = { workspace: folder.path('ws'), dataDir: folder.path('data') };
  return { folder, options, store: createFolderStore(options) };
}

/** Root may read and write anything, so as root the work is done in the name of `nobody`. */
async function unprivileged(work) {
  const user = process.geteuid();
  if (user === 0) process.seteuid(65534);
  try {
    await work();
  } finally {
    process.seteuid(user);
  }
}

const create = (path) => [{ path, revision: null, bytes: Buffer.from('new') }];

describe('the folder store', () => {
  it('loses no write when four processes count up in one file', async () => {
    const { folder, options } = setUp({ 'ws/count.md': '0' });
    const script = `
      import { createFolderStore } from '${pathToFileURL(packagePath('dist/adapters/store/folder-store.js'))}';
      const store = createFolderStore(${JSON.stringify(options)});
      for (let done = 0; done < 25; ) {
        const { path, revision, bytes } = await store.read('count.md');
        const next = Buffer.from(parseInt(bytes) + 1 + ' by ' + process.pid);
        await store.write([{ path, revision, bytes: next }]).then(() => done++, (error) => {
          if (error.code !== 'revision_conflict') throw error;
        });
      }`;
    const count = () => execa(process.execPath, ['--input-type=module', '-e', script]);
    await Promise.all([count(), count(), count(), count()]);
    expect(parseInt(folder.read('ws/count.md'))).toBe(100);
  });

  it('follows no link out of the workspace, or to another type of file', async () => {
    const { folder, store } = setUp({ 'ws/.env': 'KEY=1', 'ws/a.md': 'a' });
    symlinkSync(folder.path('outside/secret.md'), folder.path('ws/file.md'));
    symlinkSync(folder.path('outside/none.md'), folder.path('ws/dangling.md'));
    symlinkSync(folder.path('outside'), folder.path('ws/folder'));
    symlinkSync('.env', folder.path('ws/env.md'));
    const before = folder.contents();

    const outside = { code: 'path_outside_workspace' };
    for (const path of ['file.md', 'dangling.md', 'folder/secret.md', 'folder/deep/new.md']) {
      await expect(store.read(path)).rejects.toMatchObject(outside);
      await expect(store.write(create(path), '')).rejects.toMatchObject(outside);
    }
    await expect(store.list({ under: 'folder' })).rejects.toMatchObject(outside);
    await expect(store.read('env.md')).rejects.toMatchObject({ code: 'invalid_path' });
    expect((await store.list({ suffix: '.md' })).map(({ path }) => path)).toEqual(['a.md']);
    expect(folder.contents()).toEqual(before);
  });

  it('writes through a link inside the workspace, and keeps the mode', async () => {
    const { folder, store } = setUp({ 'ws/real.md': 'old' });
    chmodSync(folder.path('ws/real.md'), 0o640);
    symlinkSync('real.md', folder.path('ws/link.md'));
    await store.write([{ ...(await store.read('link.md')), bytes: Buffer.from('new') }], '');
    expect(folder.read('ws/real.md')).toBe('new');
    expect(statSync(folder.path('ws/real.md')).mode & 0o777).toBe(0o640);
  });

  it('writes none of a set when one file cannot be written', async () => {
    const { folder, store } = setUp({ 'ws/blocked': 'a file, not a folder' });
    const write = store.write([...create('a.md'), ...create('blocked/b.md')], '');
    await expect(write).rejects.toMatchObject({ code: 'write_refused' });
    expect((await store.list()).map(({ path }) => path)).toEqual(['blocked']);
    expect(Object.keys(folder.contents()).filter((path) => path.endsWith('-tmp'))).toEqual([]);
  });

  it('names a file that it may not read or write, and lists the others', async () => {
    const { folder, store } = setUp({
      'ws/open.md': 'a',
      'ws/shut.md': 'b',
      'ws/private/c.md': 'c',
    });
    const modes = { '': 0o777, 'ws/shut.md': 0, 'ws/private': 0, ws: 0o555 };
    for (const [path, mode] of Object.entries(modes)) chmodSync(folder.path(path), mode);
    onTestFinished(() =>
      ['ws', 'ws/private'].forEach((path) => chmodSync(folder.path(path), 0o755)),
    );

    await unprivileged(async () => {
      expect((await store.list()).map(({ path }) => path)).toEqual(['open.md', 'shut.md']);
      const unreadable = { code: 'read_refused', message: expect.stringContaining('shut.md') };
      await expect(store.read('shut.md')).rejects.toMatchObject(unreadable);
      await expect(readNamedFile(folder.path('ws/shut.md'))).rejects.toMatchObject(unreadable);
      await expect(store.write(create('new.md'), '')).rejects.toMatchObject({
        code: 'write_refused',
      });
    });
  });

  it('keeps one snapshot for several steps of the same work at once', async () => {
    const { folder, store } = setUp({ 'ws/a.md': 'one' });
    const keep = (_, index) => sleep(index).then(() => store.snapshots('work').keep('a.md'));
    const [kept] = await Promise.all(Array.from({ length: 10 }, keep));
    folder.write('ws/a.md', 'two');
    expect(String((await store.snapshots('work').read(kept)).bytes)).toBe('one');
  });

  it('never dates an edit earlier than it was made', async () => {
    const { folder, store } = setUp({ 'ws/a.md': '' });
    for (let edit = 0; edit < 100; edit++) {
      await sleep(edit % 7);
      const before = Date.now();
      folder.write('ws/a.md', String(edit));
      utimesSync(folder.path('ws/a.md'), 1, 1);
      expect(await store.modifiedAt('a.md')).toBeGreaterThanOrEqual(before);
    }
  });

  it('lists a new revision after an edit of the same length', async () => {
    const { folder, store } = setUp({ 'ws/a.md': 'one' });
    const [before] = await store.list();
    folder.write('ws/a.md', 'two');
    expect((await store.list())[0].revision).not.toBe(before.revision);
  });
});
