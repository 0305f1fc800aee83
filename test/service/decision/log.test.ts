import { rmSync } from 'node:fs';
import { parse } from 'yaml';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { adrText } from '../../fixtures/decision/files.js';
import { prdText } from '../../fixtures/inbox/work.js';
import { runCli } from '../../support/cli.js';
import { tempFolder } from '../../support/folder.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { type ModelServer, startModelServer } from '../../support/model-server.js';
import { startService, type TestService } from '../../support/service.js';
import { roundAt } from '../round/support.js';

const DEPOSITS = 'docs/adr/0001-deposits.md';
const FILES = {
  [DEPOSITS]: adrText('Kite rental deposits', 'A kite rental needs a deposit of 40 euros.'),
  'docs/adr/0002-formula.md': adrText('=SUM(A1,"x")', '@ann picked the logging format.'),
  'docs/adr/0003-waiver.md': adrText(
    'Kite rental deposits again',
    'A deposit per kite.',
    'Proposed',
  ),
  'docs/prd/kites.md': prdText('Kite rental without deposits'),
  'docs/prd/tea.md': prdText('Tea at noon'),
  'docs/prd/gliders.md': prdText('Gliders'),
};

let service: TestService;
let models: ModelServer;
let github: TestGithub;
const search = (...args: string[]) => runCli(['search', ...args], { cwd: service.folder.root });
const found = async (query: string) => (await service.get(`/v1/decisions?${query}`)).body.items;

beforeAll(async () => {
  models = await startModelServer();
  github = await startGithub({ users: ['olga', 'ann', 'bo'] });
  service = await startService({
    files: FILES,
    env: github.env,
    config: {
      github: github.config,
      providers: { local: models.providers.local },
      participants: { architect: { kind: 'model', model: 'local/test-model' } },
    },
  });
});
afterAll(async () => {
  await service?.stop();
  await github?.close();
  await models?.close();
});

it('names related decisions at an opening, and later finds the round by an objection', async () => {
  expect(await found('q=&kind=&state=&person=')).toHaveLength(6);
  const round = roundAt(service, 'kites');
  const related = [
    { path: DEPOSITS, title: 'Kite rental deposits', state: 'approved', decided_at: '2024-03-01' },
  ];
  const opened = await round.open({ agents: ['architect'] });
  expect(opened.related).toEqual(related);
  expect((await github.issue(opened.issue?.number ?? 0)).body).toMatch(
    /Related Decisions\n\n- \[Kite rental deposits\]\(.*0001-deposits.md\) \(approved, 2024-03-01\)/,
  );
  const shown = await runCli(['round', 'show', 'prd:kites'], { env: service.processEnv });
  expect(shown.stdout).toMatch(/Related decisions\n.*0001-deposits.md/);
  await expect.poll(() => models.requests[0]?.prompt).toMatch(/40 euros[^]*contradicts/);
  expect((await roundAt(service, 'tea').open()).related).toBeUndefined();
  expect((await service.get('/v1/decisions/docs%2Fprd%2Fkites.md')).body).toMatchObject({
    state: 'open',
    rounds: [{ id: 'prd:kites:1', outcome: null }],
  });

  await round.act('request-signoff', 'olga');
  await round.vote('ann', 'block', 'Seagulls tangle the lines.');
  await round.vote('ann', 'approve');
  await round.vote('bo', 'approve');
  const { closed_at, record = '' } = await round.until({ stage: 'closed' });
  const row = { path: 'docs/prd/kites.md', state: 'approved', decided_at: closed_at, record };
  expect(await found('q=seagull')).toMatchObject([
    { ...row, snippet: 'Seagulls tangle the lines.' },
  ]);
  expect(JSON.parse(String((await search('seagull', '--json')).stdout)).items).toMatchObject([row]);
  expect(parse(service.folder.read(record).split('---\n')[1] ?? '').related).toEqual(related);
});

it('opens a round when the index fails', async () => {
  const { decisions } = service.context;
  const store = vi.spyOn(decisions['indexer'], 'look').mockRejectedValue(new Error('No disk'));
  onTestFinished(() => store.mockRestore());
  expect(await roundAt(service, 'gliders').open()).toMatchObject({ stage: 'feedback' });
  expect(store).toHaveBeenCalled();
});

it('exports cells that look like formulas as text', async () => {
  const { headers, body } = await service.get('/v1/decisions.csv?q=logging');
  expect(headers.get('content-type')).toContain('text/csv');
  expect(body.split('\r\n')).toEqual([
    'path,title,kind,state,decided_at,record,snippet',
    `docs/adr/0002-formula.md,"'=SUM(A1,""x"")",adr,approved,2024-03-01,,'@ann picked the logging format.`,
    '',
  ]);
  const { stdout } = await search('logging', '--csv');
  expect(String(stdout).split(/\r?\n/)).toEqual(body.trimEnd().split('\r\n'));
});

it('says what is wrong with a request', async () => {
  const refusalOf = async (url: string) => (await service.get(`/v1/decisions${url}`)).body;
  expect(await refusalOf('?state=done')).toMatchObject({
    status: 400,
    detail: expect.stringContaining('state'),
  });
  expect(await refusalOf('?kind=memo')).toMatchObject({ status: 400, code: 'unknown_kind' });
  expect(await refusalOf('/plenum.yaml')).toMatchObject({
    status: 404,
    code: 'decision_not_found',
  });
  expect(await search('--csv', '--json')).toMatchObject({ exitCode: 2 });
  expect(await search('--limit', '0')).toMatchObject({ exitCode: 2 });
});

it('is built by the service and three commands at once, after it was deleted', async () => {
  for (let n = 100; n < 400; n++)
    service.folder.write(`docs/adr/0${n}-x.md`, adrText('X', 'Zeppelin'));
  rmSync(service.folder.path('.plenum/index'), { recursive: true });
  const commands = [1, 2, 3].map(() => search('zeppelin', '--json', '--limit', '500'));
  await expect.poll(async () => (await found('q=zeppelin&limit=500')).length).toBe(300);
  for (const { stdout, stderr } of await Promise.all(commands))
    expect(JSON.parse(String(stdout)).items, String(stderr)).toHaveLength(300);
});

it('shows the progress of a first build on stderr, and the way to the next page', async () => {
  const paths = Array.from({ length: 60 }, (_, n) => `docs/adr/0${100 + n}-x.md`);
  const folder = tempFolder(Object.fromEntries(paths.map((path) => [path, adrText('X', 'Tea')])));
  onTestFinished(folder.remove);
  const first = await runCli(['search', 'tea', '--limit', '59'], { cwd: folder.root });
  expect(first.stderr).toMatch(/50 of 60 files[^]*60 of 60 files/);
  const cursor = /--cursor (\S+)/.exec(String(first.stderr))?.[1] ?? '';
  const second = await runCli(['search', 'tea', '--cursor', cursor], { cwd: folder.root });
  expect(second).toMatchObject({
    stdout: `X (adr, approved, 2024-03-01)\n  ${paths[0]}\n  Tea`,
    stderr: '',
  });
});
