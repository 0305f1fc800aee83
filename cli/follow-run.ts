import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient } from '../client/client.js';
import { messageOf, PlenumError } from '../domain/errors.js';
import type { Progress, Run } from '../domain/run.js';
import { note } from './output.js';

const RECONNECT_MS = 500;
const STREAM_PATIENCE_MS = 60_000;

/** Reports a run's steps until it ends, also across a restart of the service. */
export async function watchRun<Result>(
  api: ApiClient,
  run: Run,
  onStep: (step: Progress) => void,
): Promise<Run<Result>> {
  let finished: Run<Result> | undefined;
  let stepsSeen = 0;
  let lastHeard = Date.now();
  while (!finished) {
    try {
      await api.listen(run.id, {
        stepsSeen,
        onStep(step) {
          stepsSeen++;
          onStep(step);
        },
        onEnd: (ended) => (finished = ended as Run<Result>),
        onTraffic: () => (lastHeard = Date.now()),
      });
    } catch (error) {
      const isRefusal = error instanceof PlenumError && error.problem.status < 500;
      if (isRefusal || Date.now() - lastHeard > STREAM_PATIENCE_MS) throw error;
    }
    if (!finished) await sleep(RECONNECT_MS);
  }
  return finished;
}

/** Shows a run's progress on stderr and gives its result. Ctrl-C cancels the run. */
export async function followRun<Result>(
  api: ApiClient,
  run: Run,
): Promise<Run<Result> & { result: Result }> {
  const cancel = (): void => {
    note('Cancelling…');
    api.post('/v1/runs/{run}/cancel', { run: run.id }).catch((error) => note(messageOf(error)));
  };
  process.once('SIGINT', cancel);
  const ended = await watchRun<Result>(api, run, ({ message }) => note(message)).finally(() =>
    process.off('SIGINT', cancel),
  );
  if (ended.status === 'completed') return ended as Run<Result> & { result: Result };
  throw new PlenumError(
    ended.error ?? { status: 409, code: 'run_cancelled', detail: 'The run was cancelled.' },
  );
}
