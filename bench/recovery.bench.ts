// How soon work goes on after a SIGKILL.
import { setTimeout as sleep } from 'node:timers/promises';
import { prds } from '../test/fixtures/round/documents.js';
import { spawnPlenum } from '../test/support/cli.js';
import { startCluster } from '../test/support/cluster.js';
import { tempFolder, type Folder } from '../test/support/folder.js';
import { httpClient, type Http } from '../test/support/http.js';
import { figure, heading, median, target, timed } from './support/report.js';

const KILLS = 5;
const TURNS = '/v1/discussions/a.discussion.md/turns';

const files = {
  'a.discussion.md': '# Kites\n\nKites by the hour.\n',
  // It hangs on its first call, which the kill cuts off, and replies at once to the next.
  'stall.sh': `if [ -s state ]; then : > state; echo '{"comment": "Done."}'; else echo x > state; sleep 100; fi`,
  state: '',
  'plenum.yaml': 'participants: { stall: { kind: command, command: [sh, stall.sh] } }',
  ...prds('kites'),
};

async function startStalledTurn(api: Http, folder: Folder): Promise<string> {
  const { body } = await api.post(TURNS, { participants: ['stall'] });
  while (folder.read('state') === '') await sleep(20);
  return body.id;
}

async function finish(api: Http, run: string): Promise<void> {
  const { body } = await api.get(`/v1/runs/${run}`, { prefer: 'wait=120' });
  if (body.result?.responses[0].status !== 'replied') throw new Error(JSON.stringify(body));
}

async function giveFeedback(api: Http, text: string): Promise<void> {
  const feedback = { author: 'ann', type: 'suggestion', text };
  const { status, body } = await api.post('/v1/rounds/prd:kites/feedback', feedback);
  if (status !== 200) throw new Error(JSON.stringify(body));
}

heading(`Recovery from SIGKILL, over ${KILLS} kills of the only worker`);
const cluster = await startCluster({ files, workers: 1 });
try {
  const { api, folder } = cluster;
  const worker = cluster.workers[0]!;
  await api.post('/v1/rounds', { document_key: 'kites' });
  const starts: number[] = [];
  const turns: number[] = [];
  const rounds: number[] = [];
  for (let kill = 0; kill < KILLS; kill++) {
    const run = await startStalledTurn(api, folder);
    await worker.kill();
    starts.push(await timed(() => worker.start()));
    await Promise.all([
      timed(() => finish(api, run)).then((ms) => turns.push(ms)),
      timed(() => giveFeedback(api, `Idea ${kill}`)).then((ms) => rounds.push(ms)),
    ]);
  }
  figure('The worker starts in (median)', median(starts) / 1000, 's');
  const limit = { atMost: 10 };
  target('Then the interrupted turn ends in (slowest)', Math.max(...turns) / 1000, 's', limit);
  target('Then an open round takes feedback in (slowest)', Math.max(...rounds) / 1000, 's', limit);
} finally {
  await cluster.stop();
}

const folder = tempFolder(files);
const serve = () => spawnPlenum(['serve', '--workspace', folder.root, '--port', '0']);
let serving = await serve();
try {
  const run = await startStalledTurn(httpClient(serving.url), folder);
  await serving.stop('SIGKILL');
  const elapsed = await timed(async () => {
    serving = await serve();
    await finish(httpClient(serving.url), run);
  });
  figure('`plenum serve` killed and run again, until its turn ends', elapsed / 1000, 's');
} finally {
  await serving.stop();
  folder.remove();
}
