import { afterAll, beforeAll, expect, test } from 'vitest';
import { CSV_FILES, CSV_MERMAID, CSV_REQUEST } from '../../fixtures/flow/csv.js';
import { childOf, stillRunning } from '../../fixtures/flow/processes.js';
import { startService, type TestService } from '../../support/service.js';

let service: TestService;
beforeAll(async () => void (service = await startService({ files: CSV_FILES })));
afterAll(() => service?.stop());

test('POST /v1/flows draws from the workspace, and changes nothing in it', async () => {
  const before = service.folder.contents();
  const { body } = await service.run('/v1/flows', {
    ...CSV_REQUEST,
    project_root: service.folder.root,
    reporter_id: 'docs',
  });
  expect(body).toMatchObject({
    kind: 'flow',
    status: 'completed',
    result: { status: 'ok', diagrams: [{ source: CSV_MERMAID }] },
  });
  expect(service.folder.contents()).toEqual(before);
});

test('an entry that POST /v1/flows/entries lists is enough for a flow', async () => {
  const { body: listed } = await service.run('/v1/flows/entries', { src_root: 'src' });
  const entry = { file: 'commands/csv.py', symbol: 'export' };
  expect(listed.result).toEqual({ entries: [{ ...entry, kind: 'command', line: 11 }], notes: [] });
  const { body } = await service.run('/v1/flows', {
    ...CSV_REQUEST,
    files: undefined,
    entry_point: entry,
  });
  expect(body.result.diagrams[0].source).toBe(CSV_MERMAID);
});

test.each([
  [{ entry_point: { file: 'x.py', symbol: 'a' } }, 422, 'entry_file_not_listed'],
  [{ max_depth: 21 }, 413, 'limit_exceeded'],
  [{ depth: 2 }, 400, 'invalid_request'],
])('%j is refused at once', async (changes, status, code) => {
  expect(await service.post('/v1/flows', { ...CSV_REQUEST, ...changes })).toMatchObject({
    status,
    body: { code },
  });
});

test.each([
  [{ entry_point: { file: 'commands/csv.py', symbol: 'a' } }, 'entry_symbol_not_found'],
  [{ src_root: '../elsewhere' }, 'path_outside_workspace'],
])('%j fails the run', async (changes, code) => {
  const { body } = await service.run('/v1/flows', { ...CSV_REQUEST, ...changes });
  expect(body).toMatchObject({ status: 'failed', error: { code } });
});

test('heartbeats go on while the checker is stuck, and cancelling ends it', async () => {
  const { body: run } = await service.post('/v1/flows', CSV_REQUEST);
  const analysis = await childOf(process.pid, 'analysis-process');
  const pyright = await childOf(analysis, 'langserver');
  process.kill(pyright, 'SIGSTOP');
  process.kill(analysis, 'SIGSTOP');
  const stuckAt = Date.now() / 1000;

  const workflowId = decodeURIComponent(/workflows\/([^/]+)/.exec(run.temporal_url)![1]);
  const handle = service.temporal.workflow.getHandle(workflowId);
  const activity = async () => (await handle.describe()).raw.pendingActivities![0];
  await expect
    .poll(async () => Number((await activity()).lastHeartbeatTime?.seconds))
    .toBeGreaterThan(stuckAt);
  expect((await activity()).attempt).toBe(1);

  await service.post(`/v1/runs/${run.id}/cancel`);
  await expect
    .poll(async () => (await service.get(`/v1/runs/${run.id}`)).body.status)
    .toBe('cancelled');
  await expect.poll(() => stillRunning([analysis, pyright])).toEqual([]);
});
