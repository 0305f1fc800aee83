import { createFolderStore } from '../adapters/store/folder-store.js';
import type { Store } from '../adapters/store/store.js';
import type { WorkerContext } from './context.js';

type StoreContext = Pick<WorkerContext, 'config' | 'env' | 'workspace' | 'dataDir' | 'metrics'>;

export async function openStore(context: StoreContext): Promise<Store> {
  const { config, env, metrics } = context;
  if (config.store === 'folder' || !config.github) return createFolderStore(context);
  const { createGithubStore } = await import('../adapters/store/github-store.js');
  return createGithubStore(config.github, env, { metrics });
}
