import { createGithubStore } from '../../../adapters/forge/github/store.js';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import { tempFolder } from '../../support/folder.js';
import { startGithub } from '../../support/github-emulator.js';
import { storeContract } from './contract.js';

storeContract('folder', async () => {
  const [workspace, data] = [tempFolder({}), tempFolder({})];
  return {
    open: () => createFolderStore({ workspace: workspace.root, dataDir: data.root }),
    close: async () => [workspace, data].forEach((folder) => folder.remove()),
  };
});

storeContract('github', async () => {
  const github = await startGithub();
  return { open: () => createGithubStore(github.config, github.env), close: github.close };
});
