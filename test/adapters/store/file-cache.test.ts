import { expect, it, onTestFinished } from 'vitest';
import { FileCache } from '../../../adapters/store/file-cache.js';
import { createGithubStore } from '../../../adapters/forge/github/store.js';
import { answer } from '../../support/fault-proxy.js';
import { startGithub } from '../../support/github-emulator.js';

async function setUp(files: Record<string, string>) {
  const github = await startGithub({ files });
  onTestFinished(github.close);
  const cache = new FileCache(createGithubStore(github.config, github.env), {
    under: 'talks',
    derive: ({ bytes }) => Buffer.from(bytes).toString(),
    onRefusal: (path) => `refused ${path}`,
  });
  return { github, cache };
}

it('reads a file again once GitHub has stopped refusing it', async () => {
  const { github, cache } = await setUp({ 'talks/a.md': 'Kites' });
  github.proxy.inject(/^GET .*git\/blobs/, answer(403));
  expect(await cache.list()).toEqual(['refused talks/a.md']);
  expect(await cache.list()).toEqual(['Kites']);
});

it('passes over hidden files', async () => {
  const { cache } = await setUp({ 'talks/a.md': 'Kites', 'talks/._a.md': 'Finder data' });
  expect(await cache.list()).toEqual(['Kites']);
});
