import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { WorkflowDocsResult } from '../../domain/workflow-docs/schemas.js';
import { WorkspaceFile } from '../content/markdown.js';
import { pageOf } from '../links.js';
import { Select } from '../ui/fields.js';
import { Warnings } from '../ui/notice.js';
import { counted, fileName } from '../words.js';
import { DocsStaleness } from './docs-staleness.js';

interface DocsOutcomeProps {
  result: WorkflowDocsResult;
  runId: string;
}

export function DocsOutcome({ result, runId }: DocsOutcomeProps): ReactNode {
  const { prd, model, workflow_count, gap_count, copies = [], warnings } = result;
  const [document = '', ...diagrams] = result.paths;
  const [shown, setShown] = useState(diagrams[0]);
  return (
    <>
      <p>
        {counted(workflow_count, 'workflow')} from{' '}
        <Link href={pageOf.file(prd)}>{fileName(prd)}</Link>,{' '}
        {model ? `written by ${model}` : 'derived without a model'}.{' '}
        {gap_count > 0 && `It has ${counted(gap_count, 'question')} for the author. `}
        <Link href={pageOf.file(document)}>Read the document</Link>
      </p>
      <DocsStaleness document={document} revision={runId} />
      <Warnings
        warnings={[...copies.map((path) => `The edited file is kept as ${path}.`), ...warnings]}
      />
      <Select
        label="Diagram"
        options={diagrams.map((path) => [path, fileName(path)])}
        onChange={({ target }) => setShown(target.value)}
      />
      {shown && <WorkspaceFile path={shown} revision={runId} />}
    </>
  );
}
