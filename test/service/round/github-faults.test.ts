import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { pathOf, prd } from '../../fixtures/round/documents.js';
import { answer, faults } from '../../support/fault-proxy.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startService, type TestService } from '../../support/service.js';
import { roundAt } from './support.js';

const FOURTEEN = Array.from({ length: 14 }, (_, index) => `user${index}`);

let github: TestGithub;
let service: TestService;
beforeAll(async () => {
  const users = ['mara', 'ann', 'bo', 'cy', ...FOURTEEN];
  github = await startGithub({ users, teams: { security: ['dee', 'user0'] } });
  service = await startService({
    config: { store: 'github', github: github.config },
    env: github.env,
  });
});
beforeEach(() => github.proxy.reset());
afterAll(async () => {
  await service.stop();
  await github.close();
});

const post = (key: string) => service.post('/v1/rounds', { document_key: key });

/** Opens a round, also if GitHub makes that slow. */
async function open(key: string, stakeholders?: string) {
  await github.writeFile(pathOf(key), prd({ stakeholders }));
  expect([201, 202]).toContain((await post(key)).status);
  const round = roundAt(service, key);
  const { issue } = await round.until({ stage: 'feedback' });
  return { ...round, issue: issue!.number };
}

/** A round posts its comments in order, so the last one shows that no repeat is still to come. */
async function expectOneIssueAndNoRepeat(key: string) {
  const round = roundAt(service, key);
  const { issue } = await round.act('close-feedback', 'mara');
  await expect
    .poll(async () => (await github.botComments(issue!.number)).at(-1))
    .toMatch(/feedback (is )?closed/i);
  expect(await github.botComments(issue!.number)).toHaveLength(2);
  expect(await github.issues(`prd:${key}`)).toHaveLength(1);
}

it.each([
  ['lost-reply', faults.lostReply],
  ['bad-gateway', faults.badGateway],
  ['bad-gateway-after-acting', faults.badGatewayAfterActing],
])('survives a %s on the issue, its comment and the commit', async (key, fault) => {
  const routes = [/POST .*issues$/, /POST .*comments$/, /PATCH .*refs/];
  const met = routes.map((route) => github.proxy.inject(route, fault));
  const round = await open(key);
  await expect.poll(() => github.readFile(pathOf(key))).toContain('**Status:** Feedback');
  await expectOneIssueAndNoRepeat(key);
  expect(met.map(({ hits }) => hits())).toEqual([1, 1, 1]);
  await round.until({ warnings: [] });
});

it('waits as long as a 403 with retry-after asks', async () => {
  github.proxy.inject(/POST .*issues$/, faults.rateLimit(2));
  await open('limited');
  await expectOneIssueAndNoRepeat('limited');
  const [refused, next] = github.proxy.seen(/POST .*issues$/);
  expect(next!.at - refused!.at).toBeGreaterThanOrEqual(2000);
});

it('gives up a comment that it has no permission for, and says so', async () => {
  const refusal = answer(403, 'Resource not accessible by integration');
  const fault = github.proxy.inject(/POST .*comments$/, refusal);
  const round = await open('forbidden');
  await round.until({ warnings: [expect.stringContaining('Resource not accessible')] });
  await round.act('close-feedback', 'mara');
  await expect
    .poll(() => github.botComments(round.issue))
    .toEqual([expect.stringMatching(/feedback (is )?closed/i)]);
  expect(fault.hits()).toBe(1);
});

it('assigns the others when one stakeholder cannot be assigned', async () => {
  github.proxy.inject(/POST/, faults.unassignable('bo'), Infinity);
  const round = await open('unassignable');
  await round.until({ warnings: [expect.stringContaining('Not assigned to the issue: bo.')] });
  expect((await github.issue(round.issue)).assignees).toEqual(['ann', 'cy']);
  expect((await github.botComments(round.issue))[0]).toContain('@bo');
  await expectOneIssueAndNoRepeat('unassignable');
});

it('asks 14 stakeholders and a team, and assigns ten', async () => {
  const round = await open(
    'crowd',
    [...FOURTEEN, 'acme/security'].map((name) => `@${name}`).join(', '),
  );
  const roster = [...FOURTEEN, 'dee'];
  await round.until({ stakeholders: roster.map((login) => ({ login })) });
  await expect.poll(async () => (await github.issue(round.issue)).assignees).toHaveLength(10);
  await expectOneIssueAndNoRepeat('crowd');
  const [opening] = await github.botComments(round.issue);
  expect(opening?.match(/(?<=@)[\w/]+/g)).toEqual(roster);
});

it('takes deliveries that come twice and out of order once, in the order written', async () => {
  const round = await open('disorder');
  const pollFails = github.proxy.inject(
    /GET .*issues$/,
    (request, forward) => (request.query.has('sort') ? undefined : forward()),
    Infinity,
  );
  const first = await github.as('ann').comment(round.issue, '/feedback concern First');
  const second = await github.as('bo').comment(round.issue, '/feedback suggestion Second');
  for (const comment of [second, first, second, first]) {
    expect(await github.deliver(service.url, round.issue, comment)).toBe(202);
  }
  const items = [
    { id: 'F1', author: 'ann', text: 'First' },
    { id: 'F2', author: 'bo', text: 'Second' },
  ];
  await round.until({ items });
  pollFails.remove();
  await expectOneIssueAndNoRepeat('disorder');
  expect((await round.read()).items).toMatchObject(items);
});

it('finds comment number 130 although its webhook was lost', async () => {
  const round = await open('long-thread');
  await expect.poll(() => github.botComments(round.issue)).toHaveLength(1);
  for (let number = 2; number < 129; number += 1) {
    await github.as('ann').comment(round.issue, `Remark ${number}`);
  }
  const delivered = await github.as('bo').comment(round.issue, 'Remark 129');
  await github.deliver(service.url, round.issue, delivered);
  await round.until({ items: { length: 128 } });

  await github.as('cy').comment(round.issue, '/feedback concern The lost one');
  expect(await github.comments(round.issue)).toHaveLength(130);
  const { items, stakeholders } = await round.until({ items: { length: 129 } });
  expect(items.at(-1)).toMatchObject({ author: 'cy', text: 'The lost one' });
  expect(stakeholders.map(({ responded }) => responded)).toEqual([true, true, true]);
  await expectOneIssueAndNoRepeat('long-thread');
});

it('lets one of two people who open at once win', async () => {
  await github.writeFile(pathOf('race'), prd());
  const answers = await Promise.all(
    ['mara', 'ann'].map((author) => service.post('/v1/rounds', { document_key: 'race', author })),
  );
  expect(answers.filter(({ status }) => status === 409)).toMatchObject([
    { body: { code: 'round_exists', round: 'prd:race' } },
  ]);
  await roundAt(service, 'race').until({ stage: 'feedback' });
  await expectOneIssueAndNoRepeat('race');
});

it('cancels the round of an issue that is deleted', async () => {
  const round = await open('deleted');
  const comment = await github.as('ann').comment(round.issue, 'Hello');
  github.proxy.inject(new RegExp(`issues/${round.issue}\\b`), answer(410), Infinity);
  await github.deliver(service.url, round.issue, comment, 'deleted');
  await round.until({ stage: 'closed', outcome: 'cancelled' });
});

it('refuses a bad token and a missing document before anything is created', async () => {
  expect(await post('missing')).toMatchObject({
    status: 404,
    body: { code: 'document_not_found', detail: expect.stringContaining(pathOf('missing')) },
  });
  await github.writeFile(pathOf('bad-token'), prd());
  const revoked = github.proxy.inject(/./, answer(401, 'Bad credentials'), Infinity);
  expect((await post('bad-token')).body).toMatchObject({
    code: 'github_unauthorized',
    detail: expect.stringContaining('Check GITHUB_TOKEN'),
  });
  revoked.remove();
  expect(github.proxy.seen(/POST .*issues$/)).toEqual([]);
  for (const key of ['missing', 'bad-token']) {
    expect((await service.get(`/v1/rounds/prd:${key}`)).status).toBe(404);
  }
  expect(await github.readFile(pathOf('bad-token'))).toBe(prd());
});

it('goes on with a warning when the branch is protected', async () => {
  await github.writeFile(pathOf('protected'), prd());
  const unprotect = await github.protect();
  await post('protected');
  await roundAt(service, 'protected').until({
    stage: 'feedback',
    warnings: [expect.stringContaining('Protected branch')],
  });
  await expectOneIssueAndNoRepeat('protected');
  expect(await github.readFile(pathOf('protected'))).toBe(prd());
  await unprotect();
});
