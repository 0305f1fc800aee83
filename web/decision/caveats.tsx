import type { ReactNode } from 'react';
import type { DecisionPage } from '../../domain/decision/schemas.js';
import { Warnings } from '../ui/notice.js';

/** Why an answer of the log may be incomplete. A warning gives the progress in words. */
export function Caveats({
  warnings,
  indexing,
}: Pick<DecisionPage, 'warnings' | 'indexing'>): ReactNode {
  return (
    <>
      <Warnings warnings={warnings} />
      {indexing && (
        <progress aria-label="Files indexed" value={indexing.done} max={indexing.total} />
      )}
    </>
  );
}
