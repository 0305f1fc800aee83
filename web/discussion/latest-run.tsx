import type { ReactNode } from 'react';
import type { Run } from '../../domain/run.js';
import { post, problemOf, route } from '../api/client.js';
import { RunCard } from '../run/run-card.js';
import { stored, useStored, type Stored } from '../storage.js';

function watchedRun(path: string): Stored {
  return stored('sessionStorage', `run:${path}`);
}

/** If another run holds the discussion, that one is shown, and the refusal stands. */
export async function startRun(
  path: string,
  kind: 'turns' | 'deliberations',
  request: object,
): Promise<void> {
  try {
    const run = await post<Run>(route`/v1/discussions/${path}/${kind}`, request);
    watchedRun(path).set(run.id);
  } catch (error) {
    const problem = problemOf(error);
    if (problem?.code === 'run_in_progress') watchedRun(path).set(String(problem.run));
    throw error;
  }
}

export function LatestRun({ path }: { path: string }): ReactNode {
  const watched = watchedRun(path);
  const id = useStored(watched);
  return id && <RunCard key={id} id={id} onDismiss={() => watched.set('')} />;
}
