import { afterAll, beforeAll } from 'vitest';
import { GiteaForge } from '../../adapters/forge/gitea/forge.js';
import { createGiteaStore } from '../../adapters/forge/gitea/store.js';
import { pullContract } from '../adapters/forge/pull-contract.js';
import { startGitea, type TestGitea } from '../support/gitea.js';

let gitea: TestGitea;
beforeAll(async () => {
  // Small pages, so that a folder of changed files takes several.
  gitea = await startGitea({ settings: { api: { DEFAULT_GIT_TREES_PER_PAGE: 100 } } });
});
afterAll(() => gitea.close());

pullContract('Gitea', () => ({
  site: gitea,
  open: () => new GiteaForge(gitea.config, gitea.env),
  openStore: () => createGiteaStore(gitea.config, gitea.env),
}));
