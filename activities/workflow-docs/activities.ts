import { DateTime } from 'luxon';
import type { Model, Models } from '../../adapters/models/model.js';
import type { Store } from '../../adapters/store/store.js';
import { conflict, unprocessable } from '../../domain/errors.js';
import { DOCUMENT_NAME, FLOWCHART_NAME } from '../../domain/workflow-docs/layout.js';
import type { Process } from '../../domain/workflow-docs/process.js';
import type { Draft } from '../../domain/workflow-docs/prompt.js';
import { NO_FLOW, questionsOf, unfoundedFigures } from '../../domain/workflow-docs/review.js';
import type {
  WorkflowDocsRequest,
  WorkflowDocsResult,
} from '../../domain/workflow-docs/schemas.js';
import { deriveByRules, draftByModel } from './draft.js';
import {
  changedFiles,
  readInputs,
  type Input,
  type Inputs,
} from '../../adapters/store/workflow-docs/inputs.js';
import {
  assertUnedited,
  checksumsOf,
  findOutput,
} from '../../adapters/store/workflow-docs/output.js';
import { renderChecked, writeOutput } from './publish.js';

/** What a run settles at its start. It holds hashes, and no document. */
export interface Plan {
  request: WorkflowDocsRequest;
  prd: string;
  /** Undefined if the rules derive the process. */
  model: string | undefined;
  inputs: Pick<Input, 'path' | 'sha256'>[];
}

export interface WorkflowDocsActivities {
  planWorkflowDocs(request: WorkflowDocsRequest): Promise<Plan>;
  draftProcess(plan: Plan, rejected?: Draft): Promise<Draft>;
  /** Without a model's process, it derives one. */
  publishWorkflowDocs(plan: Plan, drafted?: Process): Promise<WorkflowDocsResult>;
}

export interface WorkflowDocsAdapters {
  store: Store;
  models: Models;
  timeZone: string;
  /** The cancellation of the activity that is running. */
  signal?: () => AbortSignal;
}

const MAX_WARNINGS = 50;

function capped(warnings: string[]): string[] {
  const left = warnings.length - MAX_WARNINGS;
  return left > 0
    ? [...warnings.slice(0, MAX_WARNINGS), `There are ${left} more warnings.`]
    : warnings;
}

function methodWarnings(inputs: Inputs, drafted: Process | undefined): string[] {
  if (drafted)
    return unfoundedFigures(drafted, inputs.prd.text + JSON.stringify(inputs.brief ?? ''));
  const { lang } = inputs.settings;
  if (/^en\b/i.test(lang)) return [];
  return [`The language is set to "${lang}", but without a model the text is the PRD's own.`];
}

export function workflowDocsActivities({
  store,
  models,
  timeZone,
  signal,
}: WorkflowDocsAdapters): WorkflowDocsActivities {
  function requireModel(id?: string): Model {
    const model = models.get(id);
    if (model) return model;
    throw unprocessable(
      'no_model',
      'No model is configured. Set default_model in plenum.yaml, or use the method "rules".',
    );
  }

  async function assertUnchanged(plan: Plan): Promise<void> {
    const paths = await changedFiles(store, plan.inputs);
    if (paths.length === 0) return;
    throw conflict(
      'inputs_changed',
      `${paths.join(', ')} changed during the run, so nothing was written. Run it again.`,
      { paths },
    );
  }

  async function inputsOf(plan: Plan): Promise<Inputs> {
    await assertUnchanged(plan);
    const inputs = await readInputs(store, plan.request);
    if (inputs.prd.path === plan.prd) return inputs;
    throw conflict(
      'inputs_changed',
      `${inputs.prd.path} appeared during the run, so nothing was written. Run it again.`,
    );
  }

  return {
    async planWorkflowDocs(request) {
      const inputs = await readInputs(store, request);
      // Checked again before writing. Here it spares a model's work that would be thrown away.
      if (!request.force)
        assertUnedited(await findOutput(store, inputs), [DOCUMENT_NAME, FLOWCHART_NAME]);
      const method = request.method ?? (models.get() ? 'model' : 'rules');
      return {
        request,
        prd: inputs.prd.path,
        model: method === 'model' ? requireModel().id : undefined,
        inputs: inputs.files.map(({ path, sha256 }) => ({ path, sha256 })),
      };
    },

    async draftProcess(plan, rejected) {
      return draftByModel(requireModel(plan.model), await inputsOf(plan), rejected, signal?.());
    },

    async publishWorkflowDocs(plan, drafted) {
      const inputs = await inputsOf(plan);
      const derived = deriveByRules(inputs);
      const process = drafted ? { ...drafted, requirements: derived.requirements ?? [] } : derived;
      const date = DateTime.now().setZone(timeZone).toFormat('yyyy-MM-dd');
      const { files, warnings } = await renderChecked(process, inputs, { date, model: plan.model });
      await assertUnchanged(plan);
      signal?.().throwIfAborted();
      const { output, changes, copies, ...written } = await writeOutput(
        store,
        inputs,
        files,
        plan.request.force ?? false,
      );
      const changed = await changedFiles(store, plan.inputs);
      return {
        status: 'generated',
        prd: inputs.prd.path,
        prd_sha256: inputs.prd.sha256,
        method: plan.model ? 'model' : 'rules',
        model: plan.model,
        paths: files.map(({ name }) => `${output.folder}/${name}`),
        checksums: checksumsOf(changes),
        removed: changes.filter(({ bytes }) => bytes === null).map(({ path }) => path),
        copies,
        workflow_count: process.workflows.length,
        gap_count: questionsOf(process).length,
        warnings: capped([
          ...changed.map((path) => `${path} changed while the docs were written. Run it again.`),
          ...inputs.warnings,
          ...output.warnings,
          ...written.warnings,
          ...warnings,
          ...methodWarnings(inputs, drafted),
          ...(process.workflows.length === 0 ? [NO_FLOW] : []),
        ]),
      };
    },
  };
}
