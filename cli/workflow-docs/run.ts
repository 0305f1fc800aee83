import { existsSync, realpathSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { workflowDocsActivities } from '../../activities/workflow-docs/activities.js';
import { checkWorkflowDocs } from '../../adapters/store/workflow-docs/check.js';
import { createFolderStore } from '../../adapters/store/folder-store.js';
import type { Store } from '../../adapters/store/store.js';
import { loadConfig } from '../../config/load.js';
import { notFound } from '../../domain/errors.js';
import type {
  Method,
  WorkflowDocsCheck,
  WorkflowDocsRequest,
  WorkflowDocsResult,
} from '../../domain/workflow-docs/schemas.js';
import { counted } from '../../domain/words.js';
import { createModels } from '../../worker/participants.js';
import { generate } from '../../workflows/workflow-docs/generate.js';
import { note, print, wantsJson } from '../output.js';
import { withRetries } from './retries.js';

export interface WorkflowDocsOptions {
  prd?: string;
  force?: boolean;
  check?: boolean;
  method?: Method;
  config?: string;
}

/** The folder that the run may see: the project, widened to hold a PRD that lies outside it. */
function scopeOf(
  project: string,
  given: string | undefined,
): { workspace: string; request: WorkflowDocsRequest } {
  if (given === undefined) return { workspace: project, request: {} };
  const found = [resolve(given), resolve(project, given)].find((path) => existsSync(path));
  if (!found)
    throw notFound(
      'prd_missing',
      `The PRD ${given} does not exist. Check the path, or write the PRD first.`,
    );
  const prd = realpathSync(found);
  let workspace = project;
  while (relative(workspace, prd).split(sep)[0] === '..') workspace = dirname(workspace);
  return {
    workspace,
    request: { project_root: relative(workspace, project), prd: relative(workspace, prd) },
  };
}

function describeResult({
  workflow_count,
  gap_count,
  prd,
  model,
  paths,
  removed,
  copies = [],
}: WorkflowDocsResult): string {
  const counts = `${counted(workflow_count, 'workflow')} and ${counted(gap_count, 'question')}`;
  return [
    `${counts} from ${prd}, by ${model ?? 'rules'}:`,
    ...paths.map((path) => `  ${path}`),
    ...removed.map((path) => `  removed ${path}`),
    ...copies.map((path) => `  kept the edited file as ${path}`),
  ].join('\n');
}

function describeCheck({ status, prd, reasons }: WorkflowDocsCheck): string {
  if (status === 'up_to_date') return `The workflow docs are up to date with ${prd}.`;
  return [
    'The workflow docs are stale. Run `plenum workflow-docs` again.',
    ...reasons.map((reason) => `  ${reason}`),
  ].join('\n');
}

function warn(command: Command, warnings: string[]): void {
  if (!wantsJson(command)) for (const warning of warnings) note(`warning: ${warning}`);
}

async function check(store: Store, request: WorkflowDocsRequest, command: Command): Promise<void> {
  const result = await checkWorkflowDocs(store, request);
  print(command, result, describeCheck);
  warn(command, result.warnings);
  if (result.status === 'stale') process.exitCode = 1;
}

export async function runWorkflowDocs(
  dir: string,
  options: WorkflowDocsOptions,
  command: Command,
): Promise<void> {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw notFound('workspace_not_found', `${dir} is not a folder. Give the project's folder.`);
  }
  const project = realpathSync(dir);
  const { workspace, request } = scopeOf(project, options.prd);
  // The store's locks go elsewhere, so that the project gains nothing but its docs.
  const dataDir = await mkdtemp(join(tmpdir(), 'plenum-workflow-docs-'));
  try {
    const store = createFolderStore({ workspace, dataDir });
    if (options.check) return await check(store, request, command);
    const config = await loadConfig(project, options.config);
    const models = createModels(config, process.env);
    const steps = workflowDocsActivities({ store, models, timeZone: config.time_zone });
    const { force, method } = options;
    const result = await generate(
      withRetries(steps),
      { ...request, force, method },
      ({ message }) => {
        if (!wantsJson(command)) note(message);
      },
    );
    print(command, result, describeResult);
    warn(command, result.warnings);
  } finally {
    await rm(dataDir, { recursive: true, force: true });
  }
}
