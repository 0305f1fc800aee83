import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { connectTemporal } from '../../../cli/temporal/connect.js';
import { ServerProcess } from '../../../cli/temporal/server-process.js';
import { outsideTemporal } from '../../../config/temporal.js';
import { pathOf, prd } from '../../fixtures/round/documents.js';
import { releasedProgram } from '../../release/released-program.js';
import { runCli, spawnPlenum } from '../../support/cli.js';
import { faults } from '../../support/fault-proxy.js';
import { tempFolder } from '../../support/folder.js';
import { startGithub } from '../../support/github-emulator.js';
import { httpClient } from '../../support/http.js';
import { startSlackServer } from '../../support/slack-server.js';
import { startSmtpServer } from '../../support/smtp-server.js';
import { decisionsOf, headingsOf, PATIENTLY, roundAt } from '../round/support.js';

const PEOPLE = ['mara', 'ann', 'bo', 'cy', 'dee'];
const QUIET = ['feedback', 'synthesis', 'signoff', 'long'];
const KEYS = [...QUIET, 'closed', 'unsent', 'halfway', 'opening', 'due'];
const ELSEWHERE = 'specs/elsewhere.md';
const KEYED = { 'idempotency-key': 'k' };
const KEYED_TOO = { 'idempotency-key': 'l' };
const CUSTOM = { document_key: 'synthesis', path: ELSEWHERE };
const IDEA = { author: 'ann', type: 'suggestion', text: 'Gloves.' };
const pathFor = (key: string) => (key === 'synthesis' ? ELSEWHERE : pathOf(key));

let github, slack, smtp, folder, plenum, api, firstList;
/** Each round as 0.3.0 last showed it. */
const before = {};
/** And the quiet ones as today's code first showed them. */
const after = {};

async function serve(program?: string) {
  const env = { ...github.env, ...slack.env, ...smtp.env };
  plenum = await spawnPlenum(
    ['serve', '--workspace', folder.root, '--port', '0'],
    { env },
    program,
  );
  api = httpClient(plenum.url);
}

const eventually = (check) => vi.waitFor(check, PATIENTLY);
const round = (key: string) => roundAt(api, key);
const issueOf = (key: string) => before[key].issue.number;
const say = (key: string, login: string, text: string) =>
  github.as(login).comment(issueOf(key), text);
const posted = async (key: string) => headingsOf(await github.botComments(issueOf(key)));
const mailed = (key: string) =>
  smtp.mails
    .filter(({ subject }) => subject.endsWith(`: ${key}`))
    .map(({ subject }) => subject.split(':')[0]);
const slacked = (key: string) => slack.texts().filter((text) => text.includes(pathFor(key)));

async function open(key: string, request = {}) {
  before[key] = await round(key).open(request);
  return round(key);
}

/** Leaves rounds in every stage, and some in the middle of a step. */
async function useOldRelease() {
  before.feedback = (await api.post('/v1/rounds', { document_key: 'feedback' }, KEYED)).body;
  await api.post('/v1/rounds/prd:feedback/feedback', IDEA, KEYED);
  await say('feedback', 'bo', 'Reads well.');
  await round('feedback').until({ items: { length: 2 } });

  before.synthesis = (await api.post('/v1/rounds', CUSTOM, KEYED_TOO)).body;
  const synthesis = round('synthesis');
  await synthesis.act('feedback', 'ann', {
    type: 'concern',
    text: 'Too dear.',
    section: 'Deposits',
  });
  await synthesis.act('close-feedback', 'mara');

  const signoff = await open('signoff');
  await signoff.act('request-signoff', 'mara');
  await signoff.vote('cy', 'block', 'Not legal.');
  await say('signoff', 'ann', '/signoff approve');
  await signoff.until({ verdict: { approvals: 1 } });

  // Enough for its workflow to continue as new, after which 0.3.0 lists it as opening.
  const long = await open('long');
  await long.act('request-signoff', 'mara');
  const isListedAsOpening = async () =>
    (await api.get('/v1/rounds?stage=opening')).body.items.length > 0;
  await long.act('feedback', 'ann', IDEA);
  // These leave the round's row as it is, so that nothing corrects the list.
  for (let count = 0; count < 300; count += 1) await long.act('feedback', 'ann', { type: 'none' });
  await eventually(async () => expect(await isListedAsOpening()).toBe(true));

  const closed = await open('closed');
  await closed.act('request-signoff', 'mara');
  for (const login of ['ann', 'bo']) await closed.vote(login, 'approve');
  await closed.until({ outcome: 'approved' });
  await eventually(async () => expect(slacked('closed')).toHaveLength(3));

  await open('unsent');
  await eventually(async () =>
    expect(await Promise.all([posted('unsent'), slacked('unsent')])).toMatchObject([
      { length: 1 },
      { length: 1 },
    ]),
  );
  slack.failures.push(...Array(10_000).fill({ status: 500 }));
  github.proxy.inject(
    new RegExp(`POST .*/${issueOf('unsent')}/comments`),
    faults.badGateway,
    Infinity,
  );
  await round('unsent').act('cancel', 'mara');
  await eventually(async () => expect(mailed('unsent')).toHaveLength(2));

  await open('halfway');
  const lookUp = github.proxy.inject(/GET \/users\/dee/, faults.badGateway, Infinity);
  github.proxy.inject(
    /POST .*issues$/,
    (request, forward) =>
      request.body.title.includes('opening') ? faults.badGateway(request, forward) : forward(),
    Infinity,
  );
  expect((await api.post('/v1/rounds', { document_key: 'opening' })).status).toBe(202);
  await open('due', { deadline: 'PT12S', reminders: [] });
  await eventually(async () => expect(mailed('due')).toHaveLength(1));
  await say('halfway', 'mara', '/feedback scope Less.\n/stakeholders add @dee');
  await eventually(async () => expect(lookUp.hits()).toBeGreaterThan(0));
  for (const key of KEYS) before[key] = await round(key).read();
}

beforeAll(async () => {
  [github, slack, smtp] = await Promise.all([
    startGithub({ users: PEOPLE }),
    startSlackServer(),
    startSmtpServer(),
  ]);
  const people = Object.fromEntries(
    PEOPLE.map((login) => [login, { email: `${login}@example.com` }]),
  );
  folder = tempFolder({
    'plenum.yaml': stringify({ github: github.config, people }),
    ...Object.fromEntries(KEYS.map((key) => [pathFor(key), prd({ title: key })])),
  });
  await serve(await releasedProgram('0.3.0'));
  await useOldRelease();
  expect((await plenum.stop()).exitCode).toBe(0);

  github.proxy.reset();
  slack.failures.length = 0;
  await say('signoff', 'bo', '/signoff approve');
  await say('feedback', 'cy', '/feedback concern Written while the service was down.');
  await eventually(async () => expect(Date.now()).toBeGreaterThan(Date.parse(before.due.deadline)));
  await serve();
  firstList = await api.get('/v1/rounds?stage=open');
  for (const key of QUIET) after[key] = await round(key).until({});
}, 600_000);

afterAll(async () => {
  await plenum?.stop();
  await new ServerProcess(folder.path('.plenum/temporal')).stop();
  await Promise.all([github.close(), slack.close(), smtp.close()]);
  folder.remove();
});

async function approve(key: string, ...signers: string[]) {
  for (const login of signers) await round(key).vote(login, 'approve');
  const closed = await round(key).until({ outcome: 'approved', warnings: [] });
  expect(await runCli(['verify', folder.path(closed.record!)])).toMatchObject({ exitCode: 0 });
  await expect.poll(() => github.issue(issueOf(key))).toMatchObject({ state_reason: 'completed' });
  return closed;
}

/** Each channel keeps its order, so once the last message is there, no repeat is still to come. */
async function expectToldOnce(key: string, ...headings: string[]) {
  const told = ['Feedback requested', ...headings];
  await expect.poll(() => posted(key)).toEqual(told);
  await expect.poll(() => mailed(key)).toEqual(told);
  await expect.poll(() => slacked(key)).toHaveLength(told.length);
  expect(await github.issues(`prd:${key}`)).toHaveLength(1);
}

describe('after an upgrade from the data folder that 0.3.0 wrote', () => {
  it('the open rounds are listed while they move', () => {
    expect(firstList).toMatchObject({ status: 200, body: { items: { length: KEYS.length - 2 } } });
  });

  it.each(QUIET)('the round "%s" is as it was, under its old ids', async (key) => {
    const { temporal_url, items, history, stakeholders, verdict, ...same } = before[key];
    expect(after[key]).toMatchObject(same);
    expect(after[key].items.slice(0, items.length)).toEqual(items);
    expect(after[key].history.slice(0, history.length)).toMatchObject(history);
    expect((await api.get(`/v1/rounds/prd:${key}:1`)).body.issue).toEqual(before[key].issue);
  });

  it('a round in feedback takes what was said meanwhile, and no repeated request', async () => {
    expect((await api.post('/v1/rounds', { document_key: 'feedback' }, KEYED)).status).toBe(201);
    expect((await api.post('/v1/rounds/prd:feedback/feedback', IDEA, KEYED)).status).toBe(200);
    await round('feedback').until({
      items: [{ author: 'ann' }, { author: 'bo' }, { author: 'cy', type: 'concern' }],
      stakeholders: [true, true, true].map((responded) => ({ responded })),
    });
    await round('feedback').act('request-signoff', 'mara', { reason: 'Later.' });
    await approve('feedback', 'ann', 'bo');
    await expectToldOnce('feedback', 'Sign-off requested', 'Approved');
  });

  it('a round in synthesis goes on, and holds its file until it closes', async () => {
    const other = () =>
      api.post('/v1/rounds', { document_key: 'other', path: ELSEWHERE, force: true });
    expect((await api.post('/v1/rounds', CUSTOM, KEYED_TOO)).status).toBe(201);
    expect((await other()).body.round).toBe('prd:synthesis');
    await say('synthesis', 'mara', '/resolve F1 declined Kites are dear.\n/request-signoff');
    await round('synthesis').until({ stage: 'signoff' });
    await approve('synthesis', 'ann', 'bo');
    await expectToldOnce('synthesis', 'Feedback closed', 'Sign-off requested', 'Approved');
    await expect.poll(async () => (await other()).status).toBe(201);
  });

  it('a block in sign-off stands, beside an earlier approval and one made meanwhile', async () => {
    const blocked = await round('signoff').until({ verdict: { state: 'blocked', approvals: 2 } });
    expect(decisionsOf(blocked)).toEqual({ ann: 'approve', bo: 'approve', cy: 'block' });
    expect(blocked.stakeholders[2]).toEqual(before.signoff.stakeholders[2]);
    await say('signoff', 'cy', '/signoff withdraw');
    expect((await approve('signoff')).deadline).toBe(before.signoff.deadline);
    await expectToldOnce('signoff', 'Sign-off requested', 'Blocked', 'Approved');
  });

  it("a round that was listed as opening is back in its signers' inboxes", async () => {
    const waiting = async () => JSON.stringify((await api.get('/v1/inbox/bo')).body.items);
    await expect.poll(waiting).toContain('prd:long');
    await approve('long', 'ann', 'bo');
  });

  it('a deadline that fell meanwhile passes once', async () => {
    await round('due').until({ stage: 'synthesis', deadline: before.due.deadline });
    await expectToldOnce('due', 'Feedback closed');
  });

  it('a comment that was half taken is finished, not repeated', async () => {
    expect(before.halfway).toMatchObject({ items: { length: 1 }, stakeholders: { length: 3 } });
    await round('halfway').until({ items: { length: 1 }, stakeholders: { length: 4 } });
    await expectToldOnce('halfway', 'Review requested');
  });

  it('a round that was still opening gets its issue', async () => {
    before.opening = await round('opening').until({
      stage: 'feedback',
      deadline: before.opening.deadline,
    });
    await expectToldOnce('opening');
  });

  it('the last messages of a closed round still go out', async () => {
    await expectToldOnce('unsent', 'Review cancelled');
    await expect.poll(() => github.issue(issueOf('unsent'))).toMatchObject({ state: 'closed' });
  });

  it('old records read as they did, and verify', async () => {
    for (const key of ['closed', 'unsent']) {
      expect(await round(key).read()).toMatchObject(before[key]);
      expect(await runCli(['verify', folder.path(before[key].record)])).toMatchObject({
        exitCode: 0,
      });
    }
    await expectToldOnce('closed', 'Sign-off requested', 'Approved');
  });

  it('no workflow of the old release is left running', async () => {
    const { port } = new ServerProcess(folder.path('.plenum/temporal')).record()!;
    const client = await connectTemporal(
      outsideTemporal({ TEMPORAL_ADDRESS: `127.0.0.1:${port}` })!,
    );
    const old = "WorkflowType IN ('feedbackRound', 'openRound', 'holdFile', 'wrapUpRound')";
    const count = async (status) =>
      (await client.workflow.count(`${old} AND ExecutionStatus = '${status}'`)).count;
    await expect.poll(() => count('Running')).toBe(0);
    expect(await count('Failed')).toBe(0);
    await client.connection.close();
  });
});
