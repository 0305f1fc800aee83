import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { WorkflowDocsResult } from '../../domain/workflow-docs/schemas.js';
import { queries } from '../api/queries.js';
import { WorkspaceFile } from '../content/markdown.js';
import { pageOf } from '../links.js';
import { Select } from '../ui/fields.js';
import { Notice, Warnings } from '../ui/notice.js';
import { counted, fileName } from '../words.js';
import { DocsStaleness } from './docs-staleness.js';

interface DocsOutcomeProps {
  result: WorkflowDocsResult;
  runId: string;
}

/** The page reads the files from the workspace, where a later run or a person may have changed them. */
function caveatOf(
  { paths, checksums }: WorkflowDocsResult,
  current?: Record<string, string>,
): string | undefined {
  if (!checksums || !current)
    return 'These are the files as they are now, which may not be what this run wrote.';
  const changed = paths.filter((path) => checksums[path] !== current[path]).map(fileName);
  if (changed.length === 0) return undefined;
  return `Changed or removed since this run: ${changed.join(', ')}. You see the files as they are now, not as this run wrote them.`;
}

export function DocsOutcome({ result, runId }: DocsOutcomeProps): ReactNode {
  const { prd, model, workflow_count, gap_count, copies = [], warnings } = result;
  const [document = '', ...diagrams] = result.paths;
  const [shown, setShown] = useState(diagrams[0]);
  const check = useQuery(queries.workflowDocs(document, runId));
  const current = check.error ? undefined : check.data?.checksums;
  const caveat = !check.isPending && caveatOf(result, current);
  return (
    <>
      <p>
        {counted(workflow_count, 'workflow')} from{' '}
        <Link href={pageOf.file(prd)}>{fileName(prd)}</Link>,{' '}
        {model ? `written by ${model}` : 'derived without a model'}.{' '}
        {gap_count > 0 && `It has ${counted(gap_count, 'question')} for the author. `}
        <Link href={pageOf.file(document)}>Read the document</Link>
      </p>
      {caveat && <Notice tone="warn">{caveat}</Notice>}
      <DocsStaleness document={document} revision={runId} />
      <Warnings
        warnings={[...copies.map((path) => `The edited file is kept as ${path}.`), ...warnings]}
      />
      <Select
        label="Diagram"
        options={diagrams.map((path) => [path, fileName(path)])}
        onChange={({ target }) => setShown(target.value)}
      />
      {shown && !check.isPending && (
        <WorkspaceFile path={shown} revision={current?.[shown] ?? runId} />
      )}
    </>
  );
}
