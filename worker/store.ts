import { createFolderStore } from '../adapters/store/folder-store.js';
import type { Store } from '../adapters/store/store.js';
import type { WorkerContext } from './context.js';

type StoreContext = Pick<WorkerContext, 'config' | 'env' | 'workspace' | 'dataDir' | 'metrics'>;

export async function openStore(context: StoreContext): Promise<Store> {
  return createFolderStore(context);
}
