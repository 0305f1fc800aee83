import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { FILE_TIME_LAG_MS } from '../../../adapters/store/folder-listing.js';
import { discussionText, prdText } from '../../fixtures/inbox/work.js';
import { startService, type TestService } from '../../support/service.js';

// Watches the file system itself, since a store also reads files to list their revisions.
const { opened, watched } = vi.hoisted(() => {
  const opened: string[] = [];
  const watched = (module: Record<string, unknown>, names: string[]) => {
    const watchers = names.map((name) => [
      name,
      (path: unknown, ...rest: unknown[]) => {
        opened.push(String(path));
        return (module[name] as (...args: unknown[]) => unknown)(path, ...rest);
      },
    ]);
    return { ...module, ...Object.fromEntries(watchers) };
  };
  return { opened, watched };
});
vi.mock('node:fs', async (original) =>
  watched(await original(), ['createReadStream', 'readFileSync', 'openSync']),
);
vi.mock('node:fs/promises', async (original) => watched(await original(), ['readFile', 'open']));

const ROUTES = ['/v1/inbox/ann', '/v1/discussions', '/v1/rounds'];
const RECORD = 'docs/reviews/prd-dropped-1.md';
let service: TestService;

/** The workspace's files that are opened to answer these routes. Every request reads the tokens. */
async function filesReadFor(routes: string[]) {
  opened.length = 0;
  for (const route of routes) expect((await service.get(route)).status).toBe(200);
  const paths = opened.map((path) => relative(service.folder.root, path));
  return [
    ...new Set(paths.filter((path) => !path.startsWith('.') && path !== 'plenum.yaml')),
  ].sort();
}

beforeAll(async () => {
  service = await startService({
    files: {
      'a.discussion.md': discussionText([['Bo', '@ann is this right?']]),
      'b.discussion.md': discussionText([]),
      'docs/prd/auth.md': prdText('Sign-in'),
      'docs/prd/dropped.md': prdText('Dropped'),
    },
  });
  await service.post('/v1/rounds', { document_key: 'auth' });
  await service.post('/v1/rounds', { document_key: 'dropped' });
  await service.post('/v1/rounds/prd:dropped/cancel', { author: 'olga' });
  await vi.waitUntil(() => RECORD in service.folder.contents(), 45_000);
  // From here on, nothing could answer a query.
  await service.stopWorker();
});
afterAll(() => service.stop());

it('reads each file for the first request that needs it, and for no later one', async () => {
  service.folder.write('c.discussion.md', discussionText([]));
  await sleep(2 * FILE_TIME_LAG_MS);
  expect(await filesReadFor(['/v1/inbox/ann'])).toContain('c.discussion.md');
  expect(await filesReadFor(['/v1/discussions'])).toEqual([]);

  // A file written this instant is not trusted to be unchanged, and the record may be that new.
  await expect.poll(() => filesReadFor(ROUTES)).toEqual([]);
  expect(await filesReadFor([...ROUTES, '/v1/inbox/bo'])).toEqual([]);
});

it('reads only the file that has changed', async () => {
  await filesReadFor(ROUTES);
  service.folder.write('b.discussion.md', discussionText([['Bo', 'ACTION: @ann book it']]));
  expect(await filesReadFor(ROUTES)).toEqual(['b.discussion.md']);
  expect((await service.get('/v1/inbox/ann')).body.items.at(-1)).toMatchObject({ kind: 'action' });
});

it('asks Temporal for its index at most, and nothing of any workflow', async () => {
  const { workflowService } = service.temporal;
  const perWorkflow = [
    vi.spyOn(workflowService, 'queryWorkflow'),
    vi.spyOn(workflowService, 'describeWorkflowExecution'),
    vi.spyOn(workflowService, 'getWorkflowExecutionHistory'),
  ];
  const calls = () => perWorkflow.flatMap((spy) => spy.mock.calls).length;
  await filesReadFor(ROUTES);
  perWorkflow.forEach((spy) => spy.mockClear());

  const [inbox, , rounds] = await Promise.all(ROUTES.map((route) => service.get(route)));
  expect(inbox?.body.items[0]).toMatchObject({ kind: 'feedback', id: 'prd:auth' });
  expect(rounds?.body.items).toHaveLength(2);
  expect(calls()).toBe(0);

  await service.temporal.workflow.getHandle('round:prd:auth').describe();
  expect(calls()).toBe(1);
});
