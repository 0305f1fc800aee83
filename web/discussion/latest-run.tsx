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
  const { id: latestId, status } = useQuery(queries.runs(path)).data?.[0] ?? {};
  const isRunning = status === 'running';

  // A run can start and end between two looks, and the failures of an older one must not outlast it.
  useEffect(() => {
    const watched = watchedRun(path);
    if (latestId && (isRunning || watched.get())) watched.set(latestId);
  }, [path, latestId, isRunning]);

  return id && <RunCard key={id} id={id} onDismiss={() => watchedRun(path).set('')} />;
}
