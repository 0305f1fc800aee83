import { readExisting, type Store } from '../store.js';
import { posix } from 'node:path';
import { notFound } from '../../../domain/errors.js';
import { workspacePath } from '../../../domain/paths.js';
import { readText } from '../../../domain/text.js';
import { readHeader, type Header } from '../../../domain/workflow-docs/header.js';
import { DOCUMENT_NAME, isProjectPrd, LAYOUT } from '../../../domain/workflow-docs/layout.js';
import type {
  WorkflowDocsCheck,
  WorkflowDocsCheckQuery,
  WorkflowDocsRequest,
} from '../../../domain/workflow-docs/schemas.js';
import { digestsOf, readInputs, type Inputs } from './inputs.js';
import { checksumsOf, findOutput, type Output } from './output.js';

function staleness(header: Header, inputs: Inputs, { folder, files }: Output): string[] {
  if (header.prd !== inputs.prd.name)
    return [`The docs are of ${header.prd}, not of ${inputs.prd.name}.`];
  const now = digestsOf(inputs);
  const names = new Set([...Object.keys(now), ...Object.keys(header.inputs)]);
  return [
    ...[...names]
      .filter((name) => now[name] !== header.inputs[name])
      .map((name) => `${name} has changed since the docs were generated.`),
    ...header.diagrams
      .filter((name) => !files.some((file) => file.name === name))
      .map((name) => `${folder}/${name} is missing.`),
  ];
}

/** The request that would generate this document again. */
async function requestFor(store: Store, document: string): Promise<WorkflowDocsRequest> {
  const path = workspacePath(document);
  const folderAt = `/${path}`.lastIndexOf(`/${LAYOUT.output}/`);
  const header =
    folderAt >= 0 && readHeader(readText((await readExisting(store, path)).bytes, path));
  if (!header)
    throw notFound(
      'docs_not_found',
      `${path} is not a ${DOCUMENT_NAME} that Plenum wrote in ${LAYOUT.output}/.`,
    );
  const project_root = path.slice(0, folderAt);
  // The project's own docs are stale once it has a newer PRD, so that one is not named.
  const isLatest = isProjectPrd(header.prd) && LAYOUT.normalizedBrief in header.inputs;
  return isLatest ? { project_root } : { project_root, prd: posix.join(project_root, header.prd) };
}

/** Whether the docs are still those of the inputs. It writes nothing and asks no model. */
export async function checkWorkflowDocs(
  store: Store,
  { document, ...request }: WorkflowDocsCheckQuery,
): Promise<WorkflowDocsCheck> {
  const inputs = await readInputs(
    store,
    document === undefined ? request : await requestFor(store, document),
  );
  const output = await findOutput(store, inputs);
  const reasons = output.header
    ? staleness(output.header, inputs, output)
    : [`${output.folder}/${DOCUMENT_NAME} has not been generated from ${inputs.prd.path}.`];
  const own = output.files.filter(({ isOwn }) => isOwn);
  const edited = own.filter(({ state }) => state === 'edited');
  return {
    status: reasons.length > 0 ? 'stale' : 'up_to_date',
    prd: inputs.prd.path,
    paths: own.map(({ path }) => path),
    checksums: checksumsOf(own),
    reasons,
    warnings: [...inputs.warnings, ...edited.map(({ path }) => `${path} was edited by hand.`)],
  };
}
