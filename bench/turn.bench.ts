import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Worker } from '@temporalio/worker';
import { packagePath } from '../config/package.js';
import { startService } from '../test/support/service.js';
import { WORKER_SETTINGS } from '../worker/workers.js';
import { figure, heading, median, target, timed } from './support/report.js';

const SAMPLES = Number(process.argv[2] ?? 60);
const AT_ONCE = 32;
const ROUNDS = 3;
const FLOOR_QUEUE = 'floor';

const example = readFileSync(
  packagePath('examples/workspace/docs/discussions/kite-deposits.discussion.md'),
  'utf8',
);
let discussion = example;
while (discussion.length < 4096) {
  discussion +=
    '\n---\n\nName: Marta\n\nThe queue is longest around noon, when the wind picks up and the families come down from the camp site.\n';
}

const service = await startService();
const { connection: connectionOptions, namespace } = service.context.temporalSettings;
const connection = await NativeConnection.connect(connectionOptions);

/** A second turn would have nothing to add, so every turn gets a discussion of its own. */
function freshTurn(): () => Promise<void> {
  const path = `docs/${randomUUID()}.discussion.md`;
  service.folder.write(path, discussion);
  return async () => {
    const { body } = await service.run(`/v1/discussions/${encodeURIComponent(path)}/turns`, {});
    const replies = body.result?.responses.filter(
      ({ status }: { status: string }) => status === 'replied',
    );
    if (replies?.length !== 3) throw new Error(`The turn went wrong: ${JSON.stringify(body)}`);
  };
}

function freshFloor(): () => Promise<void> {
  return () =>
    service.temporal.workflow.execute('floor', {
      taskQueue: FLOOR_QUEUE,
      workflowId: randomUUID(),
    });
}

async function perSecond(fresh: () => () => Promise<void>): Promise<number> {
  const total = AT_ONCE * Math.ceil(SAMPLES / 20);
  const waiting = Array.from({ length: total }, fresh);
  const lane = async (): Promise<void> => {
    for (let work = waiting.pop(); work; work = waiting.pop()) await work();
  };
  return (1000 * total) / (await timed(() => Promise.all(Array.from({ length: AT_ONCE }, lane))));
}

/** The two take turns, so that a change in the machine's load falls on both. */
async function alternate(
  times: number,
  measure: (fresh: () => () => Promise<void>) => Promise<number>,
): Promise<{ floor: number; turn: number }> {
  const floors = [];
  const turns = [];
  for (let index = 0; index < times; index += 1) {
    floors.push(await measure(freshFloor));
    turns.push(await measure(freshTurn));
  }
  return { floor: median(floors), turn: median(turns) };
}

async function compare(): Promise<void> {
  await alternate(1, perSecond);
  const latency = await alternate(SAMPLES, (fresh) => timed(fresh()));
  const throughput = await alternate(ROUNDS, perSecond);
  heading('A turn through HTTP (three checklists, 4 kB), beside a workflow of one no-op activity');
  figure('Floor, median', latency.floor, 'ms');
  figure('Turn, median', latency.turn, 'ms');
  target('Turn latency over the floor', latency.turn / latency.floor, 'times', { atMost: 2.5 });
  figure(`Floor, ${AT_ONCE} at once`, throughput.floor, 'a second');
  figure(`Turns, on ${AT_ONCE} discussions at once`, throughput.turn, 'a second');
  target('Turn throughput over the floor', throughput.turn / throughput.floor, 'times', {
    atLeast: 0.5,
  });
}

try {
  const worker = await Worker.create({
    ...WORKER_SETTINGS,
    connection,
    namespace,
    taskQueue: FLOOR_QUEUE,
    activities: { doNothing: async () => {} },
    workflowBundle: await bundleWorkflowCode({
      workflowsPath: packagePath('bench/support/floor-workflow.ts'),
      logger: new DefaultLogger('ERROR'),
    }),
  });
  await worker.runUntil(compare);
} finally {
  await connection.close();
  await service.stop();
}
