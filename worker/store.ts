import { randomUUID } from 'node:crypto';
import { type Client, WorkflowFailedError } from '@temporalio/client';
import { giteaCodeowners } from '../adapters/forge/gitea/codeowners.js';
import { createFolderStore } from '../adapters/store/folder-store.js';
import { DecisionLog } from '../adapters/store/log/decision-log.js';
import type { Store } from '../adapters/store/store.js';
import { discussionSettings } from '../config/discussions.js';
import { forgeConfigOf } from '../config/forge.js';
import { kindsOf } from '../config/kinds.js';
import { VERSION } from '../config/package.js';
import { MAIN_QUEUE } from '../workflows/contracts/queues.js';
import { WRITE_PERMIT_WORKFLOW } from '../workflows/contracts/round.js';
import type { WorkerContext } from './context.js';

type StoreContext = Pick<WorkerContext, 'config' | 'env' | 'workspace' | 'dataDir' | 'metrics'> & {
  /** Absent for a caller that only reads. */
  temporal?: Client;
};

export async function openStore(context: StoreContext): Promise<Store> {
  const { config, env, metrics, temporal } = context;
  const settings = forgeConfigOf(config);
  if (config.store === 'folder' || !settings) {
    // The folder is then a checkout of that repository.
    const codeowners = config.gitea && giteaCodeowners;
    return Object.assign(createFolderStore(context), { codeowners });
  }
  const create = config.gitea
    ? (await import('../adapters/forge/gitea/store.js')).createGiteaStore
    : (await import('../adapters/forge/github/store.js')).createGithubStore;
  const beforeWrites = temporal && ((count: number) => awaitWritePermit(temporal, count));
  return create(settings, env, { metrics, beforeWrites });
}

/** It touches no file until it is asked something. */
export function openDecisionLog(
  { config, dataDir, store }: Pick<WorkerContext, 'config' | 'dataDir' | 'store'>,
  report: (message: string) => void,
): DecisionLog {
  return new DecisionLog(store, {
    // How a kind's rounds run is no reason to build the index again.
    kinds: kindsOf(config).map(({ rounds, ...kind }) => kind),
    docsDir: config.docs_dir,
    discussions: discussionSettings(config),
    version: VERSION,
    dataDir,
    report,
  });
}

/** A commit that gets no permit in time goes ahead: a busy queue must not starve a person's comment. */
async function awaitWritePermit(temporal: Client, writes: number): Promise<void> {
  try {
    await temporal.workflow.execute(WRITE_PERMIT_WORKFLOW, {
      workflowId: `write-permit:${randomUUID()}`,
      taskQueue: MAIN_QUEUE,
      args: [writes],
      workflowExecutionTimeout: '10s',
    });
  } catch (error) {
    if (!(error instanceof WorkflowFailedError)) throw error;
  }
}
