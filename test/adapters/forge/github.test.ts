import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { ACTIVITIES, bind } from '../../../activities/round/index.js';
import { createMetrics } from '../../../adapters/metrics.js';
import { GithubForge } from '../../../adapters/forge/github/forge.js';
import { TransientError } from '../../../domain/errors.js';
import { answer, type Fault, faults } from '../../support/fault-proxy.js';
import { BOT, startGithub, type TestGithub } from '../../support/github-emulator.js';
import { forgeContract } from './contract.js';

const FOURTEEN = Array.from({ length: 14 }, (_, index) => `user${index}`);
const appKey = generateKeyPairSync('rsa', { modulusLength: 2048 })
  .privateKey.export({ type: 'pkcs1', format: 'pem' })
  .toString();

let github: TestGithub;
beforeAll(async () => {
  github = await startGithub({
    users: ['ann', ...FOURTEEN],
    teams: { security: ['bo', 'cy'] },
    appKey,
  });
});
beforeEach(() => github.proxy.reset());
afterAll(() => github.close());

const open = (env: Record<string, string> = github.env) => new GithubForge(github.config, env);
const now = () => new Date().toISOString();
const content = (label: string) => ({ title: 'Review', body: 'Body', labels: [label] });
const newIssue = async () =>
  (await open().createIssue(randomUUID(), content('review-status:open'), now())).issue.number;

forgeContract('GitHub', () => ({
  open,
  plenum: BOT,
  as: github.as,
  proxy: github.proxy,
  issuesLabelled: async (label) => (await github.issues(label)).map(({ number }) => number),
}));

it('posts a reply that 0.3.0 left waiting, with the arguments that it sent', async () => {
  const number = await newIssue();
  const { postReply } = bind(ACTIVITIES.forgeWrites, () => ({ requireForge: open }));
  await postReply(number, 'late-7', 'This round is closed.');
  expect(await open().comments(number)).toMatchObject([
    { ownKey: 'late-7', body: 'This round is closed.' },
  ]);
});

describe('failures', () => {
  const date = 'Thu, 10 Jan 2030 09:00:00 GMT';
  const reset = String(Date.parse(date) / 1000 + 90);
  const budget = (left: string) => ({
    date,
    'x-ratelimit-remaining': left,
    'x-ratelimit-reset': reset,
  });

  it.each<[string, Fault, object]>([
    ['403 with retry-after', faults.rateLimit(30), { retryAfterMs: 30_000 }],
    ['a spent budget', answer(403, 'No', budget('0')), { retryAfterMs: 90_000 }],
    [
      'a secondary limit',
      answer(403, 'secondary rate limit', budget('9')),
      { retryAfterMs: 60_000 },
    ],
    ['a bare 429', answer(429), { retryAfterMs: 60_000 }],
    ['a page that is not GitHub', answer(200), { name: 'TransientError' }],
    ['any other 403', answer(403, 'No', budget('9')), { code: 'github_forbidden' }],
    ['a renamed repository', answer(301), { code: 'github_not_found' }],
  ])('sorts %s', async (_, fault, expected) => {
    github.proxy.inject(/GET/, fault);
    await expect(open().check()).rejects.toMatchObject(expected);
  });

  it('takes a missing permission for final, and names it', async () => {
    const needs = { ...budget('9'), 'x-accepted-github-permissions': 'issues=write' };
    const number = await newIssue();
    github.proxy.inject(/POST/, answer(403, 'Resource not accessible by integration', needs));
    const refused = await open()
      .comment(number, 'key', 'Hi')
      .catch((error) => error);
    expect(refused.message).toContain('It needs issues=write.');
    expect(open().refusesContent(refused)).toBe(true);
  });

  it('tells an App that its repository was renamed, and goes on once it is back', async () => {
    const app = open({ GITHUB_APP_ID: '7', GITHUB_APP_PRIVATE_KEY: appKey });
    github.proxy.inject(/installation$/, answer(301, 'Moved Permanently'), 2);
    const renamed = { code: 'github_not_found', message: expect.stringContaining('was renamed') };
    await expect(app.check()).rejects.toMatchObject(renamed);
    await expect(app.poll({ since: now() })).rejects.toMatchObject(renamed);
    expect(await app.check()).toMatchObject({ repo: 'acme/docs' });
  });

  it('sends nothing while a rate limit lasts', async () => {
    const forge = open();
    github.proxy.inject(/GET/, faults.rateLimit(600));
    await expect(forge.check()).rejects.toBeInstanceOf(TransientError);
    await expect(forge.comments(1)).rejects.toHaveProperty('retryAfterMs');
    expect(github.proxy.requests).toHaveLength(1);
  });

  it('gives up on a request that hangs', async () => {
    github.proxy.inject(/GET/, () => new Promise(() => undefined));
    const forge = new GithubForge(github.config, github.env, { timeoutMs: 50 });
    await expect(forge.check()).rejects.toBeInstanceOf(TransientError);
  });

  it('does not take a redirected POST for success', async () => {
    const location = `${github.proxy.url}/repos/acme/docs/issues`;
    github.proxy.inject(/POST/, answer(301, 'Moved', { location }));
    await expect(newIssue()).rejects.toMatchObject({ code: 'github_not_found' });
  });

  it.each([
    [{ GITHUB_TOKEN: 'a-wrong-token' }, 'Bad credentials'],
    [{ GITHUB_TOKEN: 'two\nlines' }, 'Copy it again'],
    [{ GITHUB_APP_ID: '7' }, 'Set GITHUB_TOKEN'],
    [{ GITHUB_APP_ID: '7', GITHUB_APP_PRIVATE_KEY: 'key.pem' }, 'not a private key'],
  ])('refuses the credentials %o', async (env, words) => {
    await expect(open(env).check()).rejects.toMatchObject({
      code: 'github_unauthorized',
      message: expect.stringContaining(words),
    });
  });

  it.each([301, 404, 410])('knows an issue that answers %i as gone', async (status) => {
    github.proxy.inject(/issues\/1/, answer(status), Infinity);
    expect(await open().issue(1)).toBeUndefined();
    await expect(open().comment(1, 'key', 'Hi')).rejects.toMatchObject({ code: 'issue_gone' });
  });

  it('does not take a loss of access for a deleted issue', async () => {
    github.proxy.inject(/repos/, answer(404), Infinity);
    await expect(open().issue(1)).rejects.toMatchObject({ code: 'github_not_found' });
  });
});

describe('who Plenum is', () => {
  it('works as an App, and replaces a token that has stopped working', async () => {
    const app = open({
      GITHUB_APP_ID: '7',
      GITHUB_APP_PRIVATE_KEY: appKey.replaceAll('\n', '\\n'),
    });
    expect(await app.check()).toEqual({
      repo: 'acme/docs',
      login: 'plenum-app[bot]',
      warnings: [],
    });
    const number = await newIssue();
    await app.comment(number, 'once', 'Hi');
    github.proxy.inject(/comments$/, answer(401, 'Bad credentials'));
    await expect(app.comment(number, 'once', 'Hi')).rejects.toBeInstanceOf(TransientError);
    await app.comment(number, 'once', 'Hi');
    expect(await app.comments(number)).toMatchObject([{ author: { agent: true }, ownKey: 'once' }]);
    expect(github.proxy.seen(/access_tokens/)).toHaveLength(2);
  });

  it('works with a token that may not ask who it is', async () => {
    github.proxy.inject(/GET \/user$/, answer(403, 'Resource not accessible by integration'));
    expect(await open().check()).toEqual({ repo: 'acme/docs', login: undefined, warnings: [] });
  });
});

describe('people', () => {
  it('assigns ten of fourteen, past one who cannot be assigned', async () => {
    const number = await newIssue();
    github.proxy.inject(/POST .*assignees/, faults.unassignable('user3'), Infinity);
    const { issue, warnings } = await open().assign(number, FOURTEEN);
    expect(issue.assignees).toEqual(FOURTEEN.slice(0, 11).filter((login) => login !== 'user3'));
    expect(warnings).toEqual([expect.stringContaining('user3, user11, user12, user13.')]);
  });
});

it('unassigns those who are assigned, once', async () => {
  const number = await newIssue();
  await open().assign(number, ['ann', 'bo']);
  for (let time = 0; time < 2; time += 1) await open().unassign(number, ['Bo', 'cy']);
  expect((await github.issue(number)).assignees).toEqual(['ann']);
  expect(github.proxy.seen(/DELETE/)).toHaveLength(1);
});

describe('issues', () => {
  it('reads on past a short page that links to a next one, also from its cache', async () => {
    const [number, forge] = [await newIssue(), open()];
    const pages = [
      await github.as('bo').comment(number, '1'),
      await github.as('bo').comment(number, '2'),
    ];
    const onePerPage: Fault = ({ query, headers }) => {
      if (headers['if-none-match']) return { status: 304 };
      const page = Number(query.get('page'));
      const link = page === 1 ? '<https://example.com/?page=2>; rel="next"' : '';
      return { status: 200, body: [pages[page - 1]], headers: { link, etag: `"${page}"` } };
    };
    github.proxy.inject(/GET .*comments$/, onePerPage, Infinity);
    for (let time = 0; time < 2; time += 1) expect(await forge.comments(number)).toHaveLength(2);
  });

  it('shortens what is too long, and keeps the end of the body', async () => {
    const body = `Head\n${'A line of text.\n'.repeat(9000)}Verdict: approved`;
    const long = { title: '🪁'.repeat(200), body, labels: [`version:${'1'.repeat(60)}`] };
    const { issue, warnings } = await open().createIssue('long', long, now());
    expect(issue.body).toMatch(/^Head\n[^]*shortened[^]*\nVerdict: approved$/);
    expect(issue.title).toBe(`${'🪁'.repeat(127)}…`);
    expect(warnings).toEqual([]);
    expect(await open().findIssues(long.labels, 'open')).toHaveLength(1);
  });

  it('warns of labels that GitHub drops', async () => {
    github.proxy.inject(/POST/, (request, forward) => {
      request.body.labels = [];
      return forward();
    });
    const { warnings } = await open().createIssue('dropped', content('prd:kites'), now());
    expect(warnings).toEqual([expect.stringContaining('prd:kites')]);
  });

  it('reads 130 comments, and never a list that a deletion has shifted', async () => {
    const number = await newIssue();
    for (let count = 1; count <= 130; count += 1) await github.as('bo').comment(number, `${count}`);
    const comments = await open().comments(number);
    expect(comments.map(({ body }) => Number(body))).toEqual(
      Array.from({ length: 130 }, (_, index) => index + 1),
    );
    github.proxy.inject(/GET .*comments/, async (_, forward) => {
      const firstPage = await forward();
      await github.as('bo').deleteComment(comments[0]!.id);
      return firstPage;
    });
    await expect(open().comments(number)).rejects.toBeInstanceOf(TransientError);
  });

  it.each([
    ['https://api.github.com', 'https://github.com'],
    ['https://git.example.com/api/v3', 'https://git.example.com'],
  ])('links to a file on %s', (base_url, site) => {
    const url = new GithubForge({ repo: 'acme/docs', base_url }, {}).markup.fileUrl('a b/(c).md');
    expect(url).toBe(`${site}/acme/docs/blob/HEAD/a%20b/(c).md`);
  });
});

describe('the poll', () => {
  it('reports an issue with a new comment, and a pull request as one', async () => {
    const [number, since] = [await newIssue(), now()];
    await github.as('bo').comment(number, 'Hi');
    github.proxy.inject(/GET .*issues$/, async (_, forward) => {
      const reply = await forward();
      const issues = reply.body as object[];
      return { ...reply, body: [...issues, { ...issues[0], number: 999, pull_request: {} }] };
    });
    const { changes } = await open().poll({ since });
    expect(changes).toEqual([
      { number: 999, labels: ['review-status:open'], isPull: true },
      { number, labels: ['review-status:open'] },
    ]);
  });

  it("moves on by GitHub's clock, also when only pull requests have changed", async () => {
    const pull = { ...(await github.admin('GET', `issues/${await newIssue()}`)), pull_request: {} };
    github.proxy.inject(/GET .*issues$/, () => ({
      status: 200,
      body: [pull],
      headers: { date: 'Thu, 10 Jan 2030 09:00:00 GMT' },
    }));
    const { cursor } = await open().poll({ since: '2020-01-01T00:00:00Z' });
    expect(cursor.since).toBe('2030-01-10T08:59:55.000Z');
  });

  it('costs one free request when idle, and reports the budget', async () => {
    const metrics = createMetrics();
    const forge = new GithubForge(github.config, github.env, { metrics });
    const { cursor } = await forge.poll({ since: '2999-01-01T00:00:00.000Z' });
    github.proxy.reset();
    expect(await forge.poll(cursor)).toEqual({ changes: [], cursor });
    expect(github.proxy.requests.map(({ status }) => status)).toEqual([304]);
    expect((await metrics.githubBudget.get()).values[0]?.value).toBeGreaterThan(0);
    expect(await metrics.registry.metrics()).toContain('{method="GET",status="304"} 1');
  });
});
