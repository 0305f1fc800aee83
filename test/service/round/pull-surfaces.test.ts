import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import {
  configFor,
  FORGE,
  KITES,
  LINES,
  PROPOSAL,
  QUEUE,
} from '../../fixtures/decision/pull-story.js';
import { rfcText } from '../../fixtures/decision/pulls.js';
import { PLENUM, runCli } from '../../support/cli.js';
import { startGithubForge, type TestGithubForge } from '../../support/github-forge.js';
import { startService, type TestService } from '../../support/service.js';

let forge: TestGithubForge;
let service: TestService;

beforeAll(async () => {
  forge = await startGithubForge(FORGE);
  service = await startService({ config: configFor(forge), env: forge.env });
});
afterAll(async () => {
  await service.stop();
  await forge.close();
});

/** What the command printed, without the padding of its columns. */
async function plenum(line: string) {
  const { stdout, stderr } = await runCli(line.split(' '), {
    cwd: service.folder.root,
    env: { ...service.processEnv, PLENUM_AUTHOR: 'mara' },
  });
  return `${stdout}${stderr}`.replace(/ +/g, ' ');
}

async function until(number: number, wanted: object) {
  await expect
    .poll(async () => (await service.get(`/v1/rounds/pr:${number}`)).body)
    .toMatchObject(wanted);
}

const inboxOf = async (login: string) => (await service.get(`/v1/inbox/${login}`)).body.items;

it('follows a pull request in the CLI, the inbox, the log and verify', async () => {
  const mara = forge.as('mara');
  const number = await mara.openPull(PROPOSAL);
  const opened = await plenum(`round open --pr ${number} --on-existing reuse`);
  expect(opened).toContain('Check pending: It needs 3 more approvals.');
  expect(opened).toContain(`${LINES} deleted Silk lines`);
  await expect
    .poll(() => plenum('round list'))
    .toMatch(new RegExp(`pr:${number} feedback .*/${number} \\(.*${QUEUE}`));
  for (const path of [KITES, QUEUE, LINES])
    expect(await plenum(`round show ${path}`)).toContain(`pr:${number}: `);

  await forge.as('ann').review(number, 'approve');
  await until(number, { check: { description: expect.stringContaining('2 more') } });
  await mara.push(number, { [KITES]: rfcText('Kite rentals', 'We rent kites by the day.') });
  await expect.poll(() => inboxOf('ann')).toMatchObject([{ kind: 'stale_approval' }]);

  const block = await forge.as('cy').review(number, 'request_changes', { body: 'Too dear.' });
  await until(number, { check: { state: 'failure' } });
  await forge.as('admin-of-acme').dismiss(number, block);
  await until(number, { lifted_blocks: [{ how: 'dismissed' }] });
  for (const login of ['ann', 'bo', 'cy']) await forge.as(login).review(number, 'approve');
  await expect.poll(() => inboxOf('mara')).toMatchObject([{ deadline: null }]);
  await until(number, { check: { state: 'success' } });
  expect(await plenum(`round show pr:${number}`)).toContain('Stage signoff (verdict: approved)');

  await mara.merge(number);
  await until(number, { outcome: 'approved' });
  const verified = await plenum('verify --all');
  expect(verified).toContain(`${QUEUE} matches the record.`);
  expect(verified).toContain('1 of 1 record verified.');
  for (const path of [KITES, QUEUE]) {
    await expect
      .poll(async () => (await service.get(`/v1/decisions/${encodeURIComponent(path)}`)).body)
      .toMatchObject({ state: 'approved', warnings: [], rounds: [{ id: `pr:${number}:1` }] });
  }
});

it('opens and reads them over MCP, and never guesses which of two a path means', async () => {
  const path = 'text/0004-reels.md';
  const mcp = new Client({ name: 'test', version: '1' });
  onTestFinished(() => mcp.close());
  const env = { PLENUM_URL: service.url, PLENUM_AUTHOR: 'mara' };
  await mcp.connect(
    new StdioClientTransport({ command: process.execPath, args: [PLENUM, 'mcp'], env }),
  );
  async function call(name: string, input: Record<string, unknown>) {
    const { isError, content } = await mcp.callTool({ name, arguments: input });
    const [{ text }] = content as [{ text: string }];
    expect(isError, text).toBeFalsy();
    return JSON.parse(text);
  }

  const ids = [];
  for (const body of ['Of wood.', 'Of steel.']) {
    const number = await forge.as('mara').openPull({ files: { [path]: rfcText('Reels', body) } });
    const { id } = await call('open_round', { pull_request: number, on_existing: 'reuse' });
    expect(await call('get_round', { id })).toMatchObject({
      ...{ id: `pr:${number}`, check: { state: 'pending' } },
      pull_request: { number, documents: [{ path, change: 'added' }] },
    });
    ids.push(id);
  }
  expect(await plenum(`round cancel ${path}`)).toContain(`Name one of them: ${ids.join(', ')}.`);
});

it('verifies the records of a merge without approval and of a closed pull request', async () => {
  const [mara, numbers] = [forge.as('mara'), [] as number[]];
  for (const name of ['0005-tails', '0006-spars']) {
    const number = await mara.openPull({ files: { [`text/${name}.md`]: rfcText(name, 'Long.') } });
    await forge.as('ann').review(number, 'approve');
    await until(number, { verdict: { approvals: 1 } });
    numbers.push(number);
  }
  const [merged, closed] = numbers as [number, number];
  await forge.as('admin-of-acme').merge(merged, { force: true });
  await mara.close(closed);
  await until(merged, { outcome: 'bypassed' });
  await until(closed, { outcome: 'cancelled' });
  const verified = await plenum('verify --all');
  expect(verified).toContain(`Verified: pr:${merged}:1 is bypassed.`);
  expect(verified).toContain(`Verified: pr:${closed}:1 is cancelled.`);
  expect(verified).toContain('They show 1 merge without approval.');
});

it("finds a quote in a pull request's documents, and leaves all writing to the forge", async () => {
  const path = 'text/0007-bridles.md';
  const text = rfcText('Bridles', 'They are tied by hand.');
  const number = await forge.as('mara').openPull({ files: { [path]: text } });
  await until(number, { stage: 'feedback' });
  const url = `/v1/rounds/pr:${number}`;
  const feedback = { author: 'ann', type: 'scope', quote: 'tied by hand', text: 'Why?' };
  const { items, pull_request, versions } = (await service.post(`${url}/feedback`, feedback)).body;
  const line = text.split('\n').indexOf('They are tied by hand.') + 1;
  expect([items[0].place, versions]).toEqual([
    { path, commit: pull_request.head, line },
    undefined,
  ]);
  await expect
    .poll(async () => (await forge.botComments(number)).join())
    .toContain('On “tied by hand”: Why?');

  const refusal = { status: 409, code: 'text_on_forge', url: pull_request.url };
  expect((await service.get(`${url}/document`)).body).toMatchObject(refusal);
  const edit = { author: 'mara', text, content_hash: 'any' };
  expect((await service.put(`${url}/document`, edit)).body).toMatchObject(refusal);

  const { kinds } = (await service.get('/v1/me')).body;
  expect(kinds.filter((kind) => kind.pull_requests).map(({ name }) => name)).toEqual([
    'rfc',
    'adr',
  ]);
  const draft = (await service.get('/v1/kinds/adr/draft?title=Knots')).body;
  expect(draft.pull_request_url.split('/new/')[1]).toBe(
    `main?filename=${encodeURIComponent(draft.path)}`,
  );
  const created = await service.post('/v1/documents', { kind: 'adr', title: 'Knots' });
  expect(created.body.code).toBe('pull_request_needed');
  const address = `/v1/documents/${encodeURIComponent(QUEUE)}`;
  const { revision, editable } = (await service.get(address)).body;
  const saved = await service.put(address, { text, revision });
  expect([editable, saved.body.code]).toEqual([false, 'pull_request_needed']);
});
