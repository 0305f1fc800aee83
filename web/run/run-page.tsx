import type { ReactNode } from 'react';
import { PageHeader } from '../ui/page.js';
import { RunCard } from './run-card.js';

export function RunPage({ id }: { id: string }): ReactNode {
  return (
    <>
      <PageHeader title="Run">{id}</PageHeader>
      <RunCard id={id} />
    </>
  );
}
