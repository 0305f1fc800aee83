import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Notice } from './notice.js';
import { problemText } from './problem-text.js';

export function Loading(): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function LoadFailure({ error, retry }: { error: Error; retry(): unknown }): ReactNode {
  return (
    <Notice tone="bad">
      <p>{problemText(error)}</p>
      <button type="button" className="link" onClick={() => retry()}>
        Try again
      </button>
    </Notice>
  );
}

/** What was loaded stays on the screen while a refresh fails, and this says so. */
export function StaleNotice({ error }: { error: Error | null }): ReactNode {
  return error && <Notice tone="warn">This may be out of date. {problemText(error)}</Notice>;
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const { data, error, refetch } = query;
  if (data === undefined)
    return error ? <LoadFailure error={error} retry={refetch} /> : <Loading />;
  return (
    <>
      <StaleNotice error={error} />
      {children(data)}
    </>
  );
}
