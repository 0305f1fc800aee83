import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { WorkflowDocsResult } from '../../domain/workflow-docs/schemas.js';
import { WorkspaceFile } from '../content/markdown.js';
import { pageOf } from '../links.js';
import { Select } from '../ui/fields.js';
import { Warnings } from '../ui/notice.js';
import { counted, fileName } from '../words.js';

interface DocsOutcomeProps {
  result: WorkflowDocsResult;
  runId: string;
}

export function DocsOutcome({ result, runId }: DocsOutcomeProps): ReactNode {
  const { prd, model, workflow_count, gap_count, warnings } = result;
  const [document = '', ...diagrams] = result.paths;
  const [shown, setShown] = useState(diagrams[0]);
  return (
    <>
      <p>
        {counted(workflow_count, 'workflow')} from{' '}
        <Link href={pageOf.file(prd)}>{fileName(prd)}</Link>,{' '}
        {model ? `written by ${model}` : 'derived without a model'}.{' '}
        {gap_count > 0 && `The PRD leaves ${counted(gap_count, 'gap')}. `}
        <Link href={pageOf.file(document)}>Read the document</Link>
      </p>
      <Warnings warnings={warnings} />
      <Select
        label="Diagram"
        options={diagrams.map((path) => [path, fileName(path)])}
        onChange={({ target }) => setShown(target.value)}
      />
      {shown && <WorkspaceFile path={shown} revision={runId} />}
    </>
  );
}
