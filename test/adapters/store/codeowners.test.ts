import { expect, it, onTestFinished } from 'vitest';
import { createGithubStore } from '../../../adapters/forge/github/store.js';
import { codeownersOf } from '../../../adapters/store/codeowners.js';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import { tempFolder } from '../../support/folder.js';
import { startGithub } from '../../support/github-emulator.js';

it('reads only the first CODEOWNERS that exists', async () => {
  const folder = tempFolder();
  onTestFinished(folder.remove);
  const store = createFolderStore({ workspace: folder.root, dataDir: folder.path('.plenum') });
  expect(await codeownersOf(store, 'a.md')).toEqual({ owners: [] });
  for (const [file, text, owners] of [
    ['docs/CODEOWNERS', '* @ann', ['ann']],
    ['CODEOWNERS', '* @bo', ['bo']],
    ['.github/CODEOWNERS', '*.js @cy', []],
  ] as const) {
    folder.write(file, text);
    expect(await codeownersOf(store, 'a.md')).toEqual({ owners, file });
  }
});

it("reads GitHub's default branch, whichever the store is set to", async () => {
  const github = await startGithub({ files: { CODEOWNERS: '* @ann' } });
  onTestFinished(() => github.close());
  const change = { path: '.github/CODEOWNERS', revision: null, bytes: Buffer.from('* @bo') };
  await createGithubStore(github.config, github.env).onBranch!('drafts').write([change], 'Write');
  const store = createGithubStore({ ...github.config, branch: 'drafts' }, github.env);
  expect(await store.read(change.path)).toBeDefined();
  expect(await codeownersOf(store, 'a.md')).toEqual({ owners: ['ann'], file: 'CODEOWNERS' });
});
