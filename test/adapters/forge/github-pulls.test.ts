import { afterAll, beforeAll } from 'vitest';
import { GithubForge } from '../../../adapters/forge/github/forge.js';
import { createGithubStore } from '../../../adapters/forge/github/store.js';
import { startGithubForge, type TestGithubForge } from '../../support/github-forge.js';
import { pullContract } from './pull-contract.js';

let github: TestGithubForge;
beforeAll(async () => void (github = await startGithubForge()));
afterAll(() => github.close());

const open = () => new GithubForge(github.config, github.env);

pullContract('GitHub', () => ({
  site: github,
  open,
  openStore: () => createGithubStore(github.config, github.env),
}));
