import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { workflowDocsResultSchema } from '../../../domain/workflow-docs/schemas.js';
import { deriveKites, KITES, OUT, PRD, STYLES } from '../../fixtures/workflow-docs/project.js';
import { inOrder, startModelServer, type ModelServer } from '../../support/model-server.js';
import { startService, type TestService } from '../../support/service.js';

const ROUTE = '/v1/workflow-docs';

const sound = deriveKites();
sound.workflows[0].steps[0].text = 'Der Gast wählt eine Zeit';
const missingFeature = { ...sound, workflows: sound.workflows.slice(0, 3) };
const deadEnd = structuredClone(sound);
deadEnd.workflows[1].steps[4].next = '';

let models: ModelServer;
let service: TestService;

beforeAll(async () => {
  models = await startModelServer();
  const local = { ...models.providers.local, context_tokens: 32_000 };
  service = await startService({
    files: { ...KITES, '.prodo/settings.json': '{"lang":"de"}', 'tools/prd.md': STYLES.scenarios },
    config: { providers: { local }, default_model: 'local/test-model' },
  });
});

afterAll(async () => {
  await service?.stop();
  await models?.close();
});

test('a run by rules answers with paths and counts, not with the documents', async () => {
  models.respond(inOrder({ json: sound }));
  const { status, body } = await service.run(ROUTE, {
    project_root: 'tools',
    prd: 'tools/prd.md',
    method: 'rules',
  });
  expect([status, body.kind, body.status]).toEqual([200, 'workflow_docs', 'completed']);
  expect(workflowDocsResultSchema.strict().parse(body.result)).toMatchObject({
    workflow_count: 9,
    method: 'rules',
  });
  expect(body.result.paths[0]).toBe(`tools/${OUT}/workflow.md`);
  expect(JSON.stringify(body)).not.toContain('help button');
  expect(models.requests).toEqual([]);
  const flowchart = await service.get(`/v1/files/${encodeURIComponent(body.result.paths[1])}`);
  expect(flowchart.body).toContain('help button');
});

test('the API says when the docs are stale, by their PRD or by their own path', async () => {
  const queries = ['project_root=tools&prd=tools/prd.md', `document=tools/${OUT}/workflow.md`];
  const checks = () =>
    Promise.all(queries.map(async (query) => (await service.get(`${ROUTE}?${query}`)).body));
  expect(await checks()).toMatchObject([{ status: 'up_to_date' }, { status: 'up_to_date' }]);
  service.folder.write('tools/prd.md', `${STYLES.scenarios}\nMore.`);
  const stale = { status: 'stale', reasons: [expect.stringContaining('prd.md has changed')] };
  expect(await checks()).toMatchObject([stale, stale]);
  expect((await service.get(`${ROUTE}?document=brief.md`)).body.code).toBe('docs_not_found');
});

test('an omitted feature and a dead end are sent back and repaired', async () => {
  models.respond(inOrder({ json: missingFeature }, { json: deadEnd }, { json: sound }));
  const { body } = await service.run(ROUTE);
  expect(body.result).toMatchObject({
    method: 'model',
    model: 'local/test-model',
    workflow_count: 4,
    warnings: [],
  });
  const [first, second, third] = models.requests;
  expect(first.system).toContain('the code "de"');
  expect(first.prompt).toContain('59|1. The visitor chooses a time slot');
  expect(second.prompt).toMatch(/Your last answer[^]*F4 \(Return a kite\) is in no workflow/);
  expect(third.prompt).toContain('step "s5" is a dead end');
  for (const name of ['workflow.md', 'workflow.mmd']) {
    expect(service.folder.read(`${OUT}/${name}`)).toContain('Der Gast wählt eine Zeit');
  }
  expect(service.folder.read(`${OUT}/workflow.md`)).toContain(
    'method: model\nmodel: local/test-model',
  );
});

test('an answer that stays wrong fails the run with its findings, and the earlier output stays', async () => {
  await service.run(ROUTE, { method: 'rules' });
  const before = service.folder.contents();
  models.respond(inOrder({ json: deadEnd }));
  const { body } = await service.run(ROUTE, { force: true });
  expect(body).toMatchObject({
    status: 'failed',
    error: { code: 'invalid_process', findings: [expect.stringContaining('"s5" is a dead end')] },
  });
  expect(models.requests).toHaveLength(3);
  expect(before).toHaveProperty([`${OUT}/workflow.md`]);
  expect(service.folder.contents()).toEqual(before);
});

test('a passing fault of the model is tried again', async () => {
  models.respond(inOrder({ fault: 'overloaded' }, { json: sound }));
  expect((await service.run(ROUTE, {})).body.status).toBe('completed');
  expect(models.requests).toHaveLength(2);
});

test('a run under way refuses a second one, and writes nothing once cancelled', async () => {
  const before = service.folder.contents();
  models.respond(inOrder({ hang: true }));
  const { status, body: run } = await service.post(ROUTE, {});
  expect(status).toBe(202);
  await expect.poll(() => models.requests.length).toBe(1);
  expect((await service.post(ROUTE, {})).body).toMatchObject({
    code: 'run_in_progress',
    run: run.id,
  });
  await service.post(`/v1/runs/${run.id}/cancel`);
  const statusNow = async () => (await service.get(`/v1/runs/${run.id}`)).body.status;
  await expect.poll(statusNow).toBe('cancelled');
  expect(service.folder.contents()).toEqual(before);
});

test('a hand edit is refused before the model is asked', async () => {
  models.respond(inOrder({ json: sound }));
  service.folder.write(`${OUT}/workflow.md`, 'Mine');
  expect((await service.run(ROUTE, {})).body.error).toMatchObject({
    status: 409,
    code: 'output_edited',
  });
  expect(models.requests).toEqual([]);
  rmSync(service.folder.path(OUT), { recursive: true });
});

test("a PRD too long for the model is refused with the limit's name", async () => {
  service.folder.write('long.md', KITES[PRD] + 'Words. '.repeat(20_000));
  const { body } = await service.run(ROUTE, { prd: 'long.md' });
  expect(body.error).toMatchObject({
    code: 'model_context_exceeded',
    detail: expect.stringContaining('context_tokens'),
  });
});

test.each([{ prd: '../x.md' }, { project_root: '/etc' }, { forse: true }])(
  '%j is refused at once',
  async (body) => {
    expect((await service.post(ROUTE, body)).status).toBe(400);
  },
);
