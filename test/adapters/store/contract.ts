import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readExisting, type Store } from '../../../adapters/store/store.js';
import { LIMITS } from '../../../domain/limits.js';

interface StoreUnderTest {
  /** Gives another store on the same files, as a second worker has. */
  open(): Store;
  close(): Promise<unknown>;
}

const change = (path: string, content: string | Uint8Array, revision: string | null = null) => ({
  path,
  revision,
  bytes: Buffer.from(content),
});

/** What all that reads and writes files relies on, wherever they are. */
export function storeContract(name: string, start: () => Promise<StoreUnderTest>) {
  describe(`the ${name} store`, () => behavesAsStore(start));
}

function behavesAsStore(start: () => Promise<StoreUnderTest>) {
  let backend: StoreUnderTest;
  let store: Store;
  beforeAll(async () => {
    backend = await start();
    store = backend.open();
  });
  afterAll(() => backend.close());

  const textOf = async (path: string) =>
    Buffer.from((await readExisting(backend.open(), path)).bytes).toString();
  const put = async (...args: Parameters<typeof change>) =>
    (await store.write([change(...args)], 'Write'))[0]!;

  it.each([
    ['plain.md', Buffer.from('# Plain\n')],
    ['bom and crlf.md', Buffer.from('\uFEFF# A\r\n\r\nb\r\n')],
    ['utf16.md', Buffer.from('\uFEFF# Ä\r\n', 'utf16le')],
    ['风筝/100% {a}:b#c?.md', Buffer.from('🪁')],
    ['empty.md', Buffer.alloc(0)],
    ['large.md', Buffer.alloc(1_500_000, 'kite ')],
  ])('gives back the very bytes of %s', async (name, bytes) => {
    const written = await put(`bytes/${name}`, bytes);
    const file = await readExisting(backend.open(), `./bytes/${name}`);
    expect({ path: file.path, revision: file.revision }).toEqual(written);
    expect(bytes.equals(file.bytes)).toBe(true);
  });

  it('has nothing at a missing path, a folder or below a file', async () => {
    await put('nothing/a.md', 'a');
    for (const path of ['nothing/b.md', 'nothing', 'nothing/a.md/c.md']) {
      expect(await store.read(path)).toBeUndefined();
    }
    expect(await store.list({ under: 'nowhere' })).toEqual([]);
  });

  it('lists in order, by folder and suffix, without hidden folders', async () => {
    const names = ['b.md', 'a/z.md', 'c.txt', '.hidden/d.md', 'x/node_modules/e.md'];
    const written = await store.write(
      names.map((name) => change(`list/${name}`, name)),
      'Write',
    );
    expect(await store.list({ under: 'list', suffix: '.md' })).toEqual([written[1], written[0]]);
    expect(await store.list({ under: 'list', prefix: written[1]?.path })).toEqual([written[1]]);
    expect(await store.list({ under: 'list/.hidden' })).toEqual([written[3]]);
    expect(await store.list()).toContainEqual(written[2]);
  });

  it('changes the revision exactly when the content changes', async () => {
    const first = await put('revision.md', 'one');
    const second = await put('revision.md', 'two', first.revision);
    expect(second.revision).not.toBe(first.revision);
    expect(await put('revision.md', 'one', second.revision)).toEqual(first);
  });

  it('changes nothing when one revision of a set is stale', async () => {
    const old = await put('stale/a.md', 'one');
    await put('stale/a.md', 'two', old.revision);
    for (const revision of [old.revision, null]) {
      const changes = [change('stale/b.md', 'new'), change('stale/a.md', 'three', revision)];
      await expect(store.write(changes, 'Write')).rejects.toMatchObject({
        code: 'revision_conflict',
      });
    }
    expect(await textOf('stale/a.md')).toBe('two');
    expect(await store.read('stale/b.md')).toBeUndefined();
  });

  it('completes a set that is half done, and takes it again', async () => {
    const changes = [change('retry/a.md', 'a'), change('retry/b.md', 'b')];
    await store.write(changes.slice(0, 1), 'Write');
    const written = await store.write(changes, 'Write');
    expect(await store.write(changes, 'Write')).toEqual(written);
    expect(await store.list({ under: 'retry' })).toEqual(written);
  });

  it('deletes a file only at its current revision, also twice', async () => {
    const old = await put('delete.md', 'one');
    const current = await put('delete.md', 'two', old.revision);
    await expect(store.write([{ ...old, bytes: null }], 'Delete')).rejects.toMatchObject({
      code: 'revision_conflict',
    });
    expect(await store.write([{ ...current, bytes: null }], 'Delete')).toEqual([]);
    expect(await store.write([{ ...current, bytes: null }], 'Delete')).toEqual([]);
    expect(await store.read('delete.md')).toBeUndefined();
  });

  it('lets one of several writers to a file win, and all who write other files', async () => {
    const { revision } = await put('race/shared.md', 'start');
    const race = (changeOf: (name: string) => ReturnType<typeof change>) =>
      Promise.allSettled(
        ['a', 'b', 'c'].map((name) => backend.open().write([changeOf(name)], 'Write')),
      );
    const shared = await race((name) => change('race/shared.md', name, revision));
    const outcomes = shared.map((result) =>
      result.status === 'rejected' ? result.reason.code : 'won',
    );
    expect(outcomes.toSorted()).toEqual(['revision_conflict', 'revision_conflict', 'won']);
    expect(await textOf('race/shared.md')).toBe('abc'[outcomes.indexOf('won')]);
    await race((name) => change(`race/own/${name}.md`, name));
    expect(await store.list({ under: 'race/own' })).toHaveLength(3);
  });

  it('gives another worker a kept revision after the file has changed', async () => {
    const entry = await put('kept.md', 'before');
    await store.snapshots('run-1').keep('kept.md');
    await put('kept.md', 'after', entry.revision);
    const snapshots = backend.open().snapshots('run-1');
    expect(Buffer.from((await snapshots.read(entry)).bytes).toString()).toBe('before');
    const unknown = { ...entry, revision: entry.revision.replace(/./g, '0') };
    await expect(snapshots.read(unknown)).rejects.toMatchObject({ code: 'revision_gone' });
  });

  it('knows when a file last changed', async () => {
    const before = Date.now() - 2000;
    await put('dated.md', 'a');
    expect(await store.modifiedAt?.('dated.md')).toBeGreaterThan(before);
    expect(await store.modifiedAt?.('undated.md')).toBeUndefined();
  });

  it.each([
    ['../outside.md', 'a', 'path_outside_workspace'],
    ['/outside.md', 'a', 'path_outside_workspace'],
    ['huge.md', 'a'.repeat(LIMITS.documentBytes + 1), 'limit_exceeded'],
    ['blocker.md/below.md', 'a', 'write_refused'],
  ])('refuses to write %s', async (path, content, code) => {
    await put('blocker.md', 'a');
    await expect(put(path, content)).rejects.toMatchObject({ code });
  });
}
