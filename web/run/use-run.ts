import { EventSourceParserStream } from 'eventsource-parser/stream';
import { useEffect, useState } from 'react';
import type { Progress, Run } from '../../domain/run.js';
import { get, isRefusal, route, send } from '../api/client.js';

const RECONNECT_MS = 2_000;

export interface FollowedRun {
  run?: Run;
  steps: Progress[];
  /** Why it cannot be followed just now. */
  error?: Error;
}

type OnChange = (followed: FollowedRun) => void;

/** EventSource cannot send a token, so this reads the stream itself. */
async function* eventsOf(
  id: string,
  seen: number,
  signal: AbortSignal,
): AsyncGenerator<{ event?: string; data: string }> {
  const headers = { 'last-event-id': String(seen - 1) };
  const { body } = await send(route`/v1/runs/${id}/events`, { headers, signal });
  if (!body) return;
  const events = body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  for (let next = await events.read(); !next.done; next = await events.read()) yield next.value;
}

/** A run outlives a restart of the service, so a broken stream is picked up where it ended. */
async function follow(id: string, signal: AbortSignal, onChange: OnChange): Promise<void> {
  let followed: FollowedRun = { steps: [] };
  function update(change: Partial<FollowedRun>): void {
    followed = { ...followed, ...change };
    if (!signal.aborted) onChange(followed);
  }

  while (!signal.aborted) {
    try {
      update({ run: await get<Run>(route`/v1/runs/${id}`), error: undefined });
      for await (const { event, data } of eventsOf(id, followed.steps.length, signal)) {
        if (event === 'progress') update({ steps: [...followed.steps, JSON.parse(data)] });
        if (event === 'done') update({ run: JSON.parse(data) });
      }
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
