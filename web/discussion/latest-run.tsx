import { useQuery } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { queries } from '../api/queries.js';
import { RunCard } from '../run/run-card.js';
import { stored, useStored, type Stored } from '../storage.js';

/** The id of the run that a discussion's page shows. */
export function watchedRun(path: string): Stored {
  return stored('sessionStorage', `run:${path}`);
}

/** Shows a run that is under way, whoever started it, and keeps its result until it is dismissed. */
export function LatestRun({ path }: { path: string }): ReactNode {
  const id = useStored(watchedRun(path));
  const runs = useQuery(queries.runs(path)).data;
  const runningId = runs?.find(({ status }) => status === 'running')?.id;

  useEffect(() => {
    if (runningId) watchedRun(path).set(runningId);
  }, [path, runningId]);

  return id && <RunCard key={id} id={id} onDismiss={() => watchedRun(path).set('')} />;
}
