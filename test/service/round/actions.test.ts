import { rmSync } from 'node:fs';
import { stringify } from 'yaml';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { DIGEST_SCHEDULE } from '../../../workflows/contracts/inbox.js';
import { recordFiles } from '../../fixtures/decision/files.js';
import { prds } from '../../fixtures/round/documents.js';
import { runCli, spawnPlenum } from '../../support/cli.js';
import '../../support/environment.js';
import { tempFolder } from '../../support/folder.js';
import { httpClient } from '../../support/http.js';
import { startService } from '../../support/service.js';
import { startSmtpServer } from '../../support/smtp-server.js';
import { PATIENTLY, roundAt } from './support.js';

const RECORD = 'docs/reviews/prd-kites-1.md';
const folder = tempFolder({
  'plenum.yaml': stringify({ admins: ['root'], people: { cy: { aliases: ['cvance'] } } }),
  ...prds('kites'),
  ...recordFiles('old', { note: 'ACTION: @dee one\n\nACTION: @dee two' }),
});
let server: Awaited<ReturnType<typeof spawnPlenum>>;
let api: ReturnType<typeof httpClient>;

async function serve() {
  server = await spawnPlenum(['serve', '--workspace', folder.root, '--port', '0']);
  api = httpClient(server.url);
}
const cli = (...args: string[]) =>
  runCli(args, { cwd: folder.root, env: { PLENUM_URL: server.url } });
const mark = (round: string, action: string, author: string, note?: string) =>
  api.post(`/v1/rounds/prd:${round}/actions/${action}/done`, { author, note });
const waitingOn = async (login: string) =>
  (await api.get(`/v1/inbox/${login}`)).body.items
    .filter(({ kind }) => kind === 'action')
    .map(({ id, action_id }) => `${id} ${action_id}`);

beforeAll(serve);
afterAll(async () => {
  await server.stop();
  folder.remove();
});

it('keeps an action waiting until it is done, also across a restart without the index', async () => {
  const round = roundAt(api, 'kites');
  await round.open();
  await round.act('feedback', 'ann', { type: 'scope', text: 'Add gliders.' });
  await round.act('items/F1/resolve', 'mara', { status: 'deferred', reason: 'ACTION: price them' });
  await round.act('request-signoff', 'mara');
  await round.vote('ann', 'approve-note', '- **ACTION:** @CVance call\n- ACTION: @cy write');
  expect((await mark('kites', 'A1', 'cy')).body).toMatchObject({ status: 409, code: 'round_open' });
  expect(await waitingOn('cy')).toEqual([]);
  await round.vote('bo', 'approve');
  await round.until({ stage: 'closed' });
  const recorded = folder.read(RECORD);
  expect(await waitingOn('cvance')).toEqual(['prd:kites:1 A1', 'prd:kites:1 A2']);
  expect(await waitingOn('mara')).toEqual(['prd:kites:1 A3']);
  expect((await cli('inbox', 'cy')).stdout).toContain('Action A1: Kite Rentals\n  @CVance call');

  expect((await mark('kites', 'A1', 'ann')).body).toMatchObject({
    status: 403,
    code: 'not_assignee',
  });
  expect((await mark('kites', 'A4', 'cy')).body).toMatchObject({
    status: 404,
    detail: expect.stringContaining('A1 to A3'),
  });
  expect((await mark('kites', 'A1', 'cy', 'x'.repeat(70_000))).status).toBe(413);
  const { stdout } = await cli(
    'round',
    'done',
    'kites',
    'a1',
    'They',
    'agree.',
    '--author',
    'cvance',
  );
  expect(stdout).toMatch(
    /A1 for cy, from ann \(done by cy, .*\)\n +@CVance call\n +Note: They agree\./,
  );
  const { actions } = await round.read();
  expect((await mark('kites', 'A1', 'mara', 'Again.')).body.actions).toEqual(actions);
  expect(await waitingOn('cy')).toEqual(['prd:kites:1 A2']);

  await server.stop();
  rmSync(folder.path('.plenum/index'), { recursive: true });
  await serve();
  await expect.poll(() => waitingOn('cy'), PATIENTLY).toEqual(['prd:kites:1 A2']);
  expect((await roundAt(api, 'kites').read()).actions).toEqual(actions);
  expect(folder.read(RECORD)).toBe(recorded);
  expect(await cli('verify', RECORD)).toMatchObject({ exitCode: 0 });
  expect((await cli('verify', '--all')).stdout).toContain('Verified: prd:kites:1');

  await roundAt(api, 'kites').open({ force: true });
  expect((await mark('kites', 'A2', 'cy')).body.detail).toContain('For an earlier round');
  expect((await mark('kites:1', 'A2', 'root')).body.actions[1].done.by).toBe('root');
  expect(await waitingOn('cy')).toEqual([]);
});

it('takes one of several marks that come at once, for a record that was there before', async () => {
  expect(await waitingOn('dee')).toEqual(['prd:old:1 A1', 'prd:old:1 A2']);
  const answers = await Promise.all(['dee', 'mara', 'root'].map((by) => mark('old', 'A1', by)));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(new Set(answers.map(({ body }) => body.actions[0].done.by)).size).toBe(1);
  expect(await waitingOn('dee')).toEqual(['prd:old:1 A2']);
});

it('says that a mark is damaged, and opens an action again whose mark is deleted', async () => {
  const path = 'docs/reviews/prd-old-1/done.A2.md';
  const problem = expect.stringContaining(`${path} is not the mark of a done action`);
  folder.write(path, 'Oops.');
  expect((await api.get('/v1/inbox/dee')).body).toMatchObject({ warnings: [problem] });
  expect((await roundAt(api, 'old').read()).warnings).toEqual([problem]);
  expect((await mark('old', 'A2', 'dee')).body).toMatchObject({ status: 422, detail: problem });

  rmSync(folder.path(path));
  expect((await mark('old', 'A2', 'dee')).status).toBe(200);
  expect(await waitingOn('dee')).not.toContain('prd:old:1 A2');
  rmSync(folder.path(path));
  expect(await waitingOn('dee')).toContain('prd:old:1 A2');
});

it('puts an action in the daily digest', async () => {
  const smtp = await startSmtpServer();
  const service = await startService({
    env: smtp.env,
    files: recordFiles('old', { note: 'ACTION: @cy call the harbour' }),
    config: {
      people: { cy: { email: 'cy@example.com' } },
      working_week: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'],
    },
  });
  onTestFinished(async () => {
    await service.stop();
    await smtp.close();
  });
  await service.temporal.schedule.getHandle(DIGEST_SCHEDULE).trigger();
  await expect
    .poll(() => smtp.mailsTo('cy@example.com')[0]?.text, PATIENTLY)
    .toMatch(/Action A1: .*\n {2}@cy call the harbour\n {2}prd:old:1, from bo/);
});
