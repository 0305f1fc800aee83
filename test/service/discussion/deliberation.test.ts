import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { blockForm } from '../../fixtures/discussion/files.js';
import { spawnPlenum } from '../../support/cli.js';
import {
  type ModelServer,
  type RecordedRequest,
  startModelServer,
} from '../../support/model-server.js';
import { startService, type TestService } from '../../support/service.js';

let models: ModelServer;
let service: TestService;
let worker: Awaited<ReturnType<typeof spawnPlenum>>;
let count = 0;
let path: string;
let url: string;

const startWorker = () =>
  spawnPlenum(['worker', '--workspace', service.folder.root], { env: service.processEnv });
const reply = (comment: string, vote = 'READY') => ({ json: { comment, vote, findings: [] } });
const mentionTheOther = ({ persona }: RecordedRequest) =>
  reply(`Over to @${persona === 'architect' ? 'security' : 'architect'}.`);
const runOf = async (id: string) => (await service.get(`/v1/runs/${id}`)).body;

beforeAll(async () => {
  models = await startModelServer(() => reply('Fine.'));
  service = await startService({
    config: { providers: models.providers, default_model: 'local/test-model' },
    worker: false,
  });
  worker = await startWorker();
});
afterAll(async () => {
  await worker?.stop();
  await service?.stop();
  await models?.close();
});
beforeEach(() => {
  path = `case-${++count}.discussion.md`;
  url = `/v1/discussions/${path}`;
  service.folder.write(path, blockForm({ participants: 'architect, security' }));
  models.requests.length = 0;
});

test("it goes from the first phase to the vote, and one person's READY then promotes", async () => {
  models.respond(() => reply('Fine.'));
  const { result } = (await service.run(`${url}/deliberations`)).body;
  expect(result).toMatchObject({
    stop_reason: 'needs_person',
    phase: 'consensus_vote',
    turns: 3,
    tokens: { input: 600, output: 120 },
  });
  const { body } = await service.post(`${url}/comments`, { author: 'ann', vote: 'READY' });
  expect(body.metadata.status).toBe('READY_FOR_DESIGN');
  expect((await service.run(`${url}/deliberations`)).body.result).toMatchObject({
    stop_reason: 'consensus',
    turns: 0,
  });
});

test('two personas that keep mentioning each other stop at the cap, also across a killed worker', async () => {
  const isLastCallOfTurnTwo = () =>
    models.requests.filter(({ persona }) => persona === 'security').length === 2;
  models.respond((request) =>
    request.persona === 'security' && isLastCallOfTurnTwo()
      ? { hang: true }
      : mentionTheOther(request),
  );
  const run = (await service.post(`${url}/deliberations`, { max_turns: 3 })).body;
  await expect.poll(isLastCallOfTurnTwo).toBe(true);
  const progress = () => service.temporal.workflow.getHandle(`turn:${path}`).query('progress', 0);
  await expect
    .poll(progress)
    .toContainEqual(
      expect.objectContaining({ turn: 2, participant: 'architect', status: 'replied' }),
    );
  await worker.stop('SIGKILL');
  worker = await startWorker();

  await expect
    .poll(() => runOf(run.id), { timeout: 90_000 })
    .toMatchObject({ result: { stop_reason: 'max_turns', turns: 3 } });
  expect((await service.get(url)).body.comments).toHaveLength(6);
  expect(models.requests.filter(({ persona }) => persona === 'architect')).toHaveLength(3);
});

test('no turn starts once the token budget is used', async () => {
  models.respond(mentionTheOther);
  const { result } = (await service.run(`${url}/deliberations`, { token_budget: 300 })).body;
  expect(result).toMatchObject({ stop_reason: 'token_budget', turns: 2 });
});

test('cancelling aborts the calls in flight, and changes nothing', async () => {
  models.respond(() => ({ hang: true }));
  const before = service.folder.read(path);
  const run = (await service.post(`${url}/deliberations`)).body;
  await expect.poll(() => models.requests).toHaveLength(2);
  await service.post(`/v1/runs/${run.id}/cancel`);
  await expect.poll(() => models.requests.map(({ aborted }) => aborted)).toEqual([true, true]);
  await expect.poll(() => runOf(run.id)).toMatchObject({ status: 'cancelled' });
  expect(service.folder.read(path)).toBe(before);
});
