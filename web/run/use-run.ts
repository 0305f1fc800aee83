import { useEffect, useState } from 'react';
import type { Progress, Run } from '../../domain/run.js';
import { api, isRefusal } from '../api/client.js';

const RECONNECT_MS = 2_000;

export interface FollowedRun {
  run?: Run;
  steps: Progress[];
  /** Why it cannot be followed just now. */
  error?: Error;
}

type OnChange = (followed: FollowedRun) => void;

/** A run outlives a restart of the service, so a broken stream is picked up where it ended. */
async function follow(id: string, signal: AbortSignal, onChange: OnChange): Promise<void> {
  let followed: FollowedRun = { steps: [] };
  function update(change: Partial<FollowedRun>): void {
    followed = { ...followed, ...change };
    if (!signal.aborted) onChange(followed);
  }

  while (!signal.aborted) {
    try {
      update({ run: await api.get('/v1/runs/{run}', { run: id }), error: undefined });
      await api.listen(id, {
        stepsSeen: followed.steps.length,
        signal,
        onStep: (step) => update({ steps: [...followed.steps, step] }),
        onEnd: (run) => update({ run }),
      });
      if (followed.run?.status !== 'running') return;
    } catch (error) {
      update({ error: error as Error });
      if (isRefusal(error)) return;
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

/** Give the component that calls this the run's id as its key. */
export function useRun(id: string): FollowedRun {
  const [followed, setFollowed] = useState<FollowedRun>({ steps: [] });
  useEffect(() => {
    const leaving = new AbortController();
    void follow(id, leaving.signal, setFollowed);
    return () => leaving.abort();
  }, [id]);
  return followed;
}
