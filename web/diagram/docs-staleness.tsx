import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { problemOf } from '../../client/client.js';
import { queries } from '../api/queries.js';
import { Warnings } from '../ui/notice.js';
import { inPlainWords } from '../ui/problem-text.js';

/** Says so if the generated `document` no longer follows from its PRD, or if that cannot be told. */
export function DocsStaleness({
  document,
  revision,
}: {
  document: string;
  revision?: string;
}): ReactNode {
  const { data, error } = useQuery(queries.workflowDocs(document, revision));
  const problem = error && problemOf(error);
  if (problem && problem.code !== 'docs_not_found')
    return <Warnings warnings={['These docs may be stale.', inPlainWords(problem.detail)]} />;
  if (data?.status !== 'stale') return null;
  return <Warnings warnings={['These docs are stale. Generate them again.', ...data.reasons]} />;
}
