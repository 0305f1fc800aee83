import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { GiteaForge } from '../../adapters/forge/gitea/forge.js';
import { createMetrics } from '../../adapters/metrics.js';
import { TransientError } from '../../domain/errors.js';
import { forgeContract } from '../adapters/forge/contract.js';
import { answer, type Fault, faults } from '../support/fault-proxy.js';
import { startGitea, type TestGitea } from '../support/gitea.js';
import { BOT } from '../support/github-emulator.js';

let gitea: TestGitea;
beforeAll(async () => {
  gitea = await startGitea({
    teams: { security: ['bo', 'cy'], 'Big.Team': ['ann', 'ann.lee', 'bo', 'cy', 'dee'] },
    outsiders: ['olga'],
    files: { 'docs/a b.md': 'Kites' },
    settings: { api: { MAX_RESPONSE_ITEMS: 3 } },
  });
});
beforeEach(() => gitea.proxy.reset());
afterAll(() => gitea.close());

const open = (env: Record<string, string> = gitea.env, settings = {}) =>
  new GiteaForge({ ...gitea.config, ...settings }, env);
const now = () => new Date().toISOString();
const create = (labels: string[], forge = open()) =>
  forge.createIssue(randomUUID(), { title: 'Review', body: 'Body', labels }, now());
const newIssue = async (...labels: string[]) => (await create(labels)).issue.number;

forgeContract('Gitea', () => ({
  open,
  plenum: BOT,
  abandonedAs: 'completed',
  as: gitea.as,
  proxy: gitea.proxy,
  issuesLabelled: async (label) => (await gitea.issues(label)).map(({ number }) => number),
}));

describe('failures', () => {
  it.each<[string, Fault, object]>([
    [
      '429 with retry-after',
      answer(429, 'Slow', { 'retry-after': '30' }),
      { retryAfterMs: 30_000 },
    ],
    ['a 500', answer(500), { name: 'TransientError' }],
    ['a page that is not Gitea', answer(200), { message: expect.stringContaining('base_url') }],
    ['a 403', answer(403), { code: 'gitea_forbidden' }],
    ['a renamed repository', answer(301), { code: 'gitea_not_found' }],
  ])('sorts %s', async (_, fault, expected) => {
    gitea.proxy.inject(/GET/, fault);
    await expect(open().check()).rejects.toMatchObject(expected);
  });

  it.each([undefined, 'f'.repeat(40), 'two words'])('refuses the token %s', async (token) => {
    await expect(open(token ? { GITEA_TOKEN: token } : {}).check()).rejects.toMatchObject({
      code: 'gitea_unauthorized',
      message: expect.stringContaining('GITEA_TOKEN'),
    });
  });

  it('tells a deleted issue from a repository that is out of reach', async () => {
    const number = await newIssue();
    await expect(open(gitea.env, { repo: 'acme/other' }).issue(number)).rejects.toMatchObject({
      code: 'gitea_not_found',
    });
    await gitea.admin('DELETE', `issues/${number}`);
    const forge = open();
    expect(await forge.issue(number)).toBeUndefined();
    for (const act of [
      () => forge.comments(number),
      () => forge.comment(number, 'key', 'Hi'),
      () => forge.updateIssue(number, { title: 'New' }),
      () => forge.assign(number, ['ann']),
    ]) {
      await expect(act()).rejects.toMatchObject({ code: 'issue_gone' });
    }
  });

  it('refuses a repository without issues', async () => {
    await gitea.admin('POST', '/orgs/acme/repos', { name: 'code' });
    await gitea.admin('PATCH', '/repos/acme/code', { has_issues: false });
    await expect(open(gitea.env, { repo: 'acme/code' }).check()).rejects.toThrow('turned off');
  });

  it('counts its requests', async () => {
    const metrics = createMetrics();
    await new GiteaForge(gitea.config, gitea.env, { metrics }).check();
    expect((await metrics.giteaRequests.get()).values).toEqual([
      { labels: { method: 'GET', status: 200 }, value: 2 },
    ]);
  });
});

describe('lists on a server that gives three entries a page', () => {
  it('are whole', async () => {
    const [label, since, numbers] = [randomUUID(), now(), [] as number[]];
    for (let count = 0; count < 7; count += 1) numbers.push(await newIssue(label));
    for (const word of 'abcdefg') await gitea.as('bo').comment(numbers[0]!, word);
    expect((await open().findIssues([label], 'all')).map(({ number }) => number)).toEqual(numbers);
    expect((await open().comments(numbers[0]!)).map(({ body }) => body).join('')).toBe('abcdefg');
    expect((await open().poll({ since })).changes).toEqual(
      expect.arrayContaining(numbers.map((number) => ({ number, labels: [label] }))),
    );
    const { people } = await open().resolveRoster(['ACME/big.team']);
    expect(people.map(({ login }) => login)).toEqual(['ann', 'ann.lee', 'bo', 'cy', 'dee']);
  });

  it('are a passing fault if an entry leaves between two pages', async () => {
    const [label, numbers] = [randomUUID(), [] as number[]];
    for (let count = 0; count < 5; count += 1) numbers.push(await newIssue(label));
    gitea.proxy.inject(/GET .*issues$/, async (_, forward) => {
      const first = await forward();
      await gitea.as('ann').editIssue(numbers[4]!, { state: 'closed' });
      return first;
    });
    await expect(open().findIssues([label], 'open')).rejects.toBeInstanceOf(TransientError);
  });
});

describe('labels', () => {
  it('finds no issue by a label that does not exist, and lists none to learn that', async () => {
    await newIssue('known');
    gitea.proxy.reset();
    expect(await open().findIssues(['known', 'unknown'], 'all')).toEqual([]);
    expect(gitea.proxy.seen(/issues$/)).toEqual([]);
  });

  it.each(['1', '..', 'rfc:a/b c?#%', '风筝'])('takes %s as a name', async (label) => {
    const number = await newIssue(label);
    expect(await open().findIssues([label], 'all')).toMatchObject([{ number, labels: [label] }]);
  });

  it('ends with one label when two workers make it at once', async () => {
    const [label, numbers] = [randomUUID(), [] as number[]];
    gitea.proxy.inject(/POST .*labels$/, async (_, forward) => {
      numbers.push(await newIssue(label));
      return forward();
    });
    const second = await newIssue(label);
    const found = await open().findIssues([label], 'all');
    expect(found.map(({ number }) => number)).toEqual([...numbers, second]);
  });

  it('warns of those that an account without write access cannot set', async () => {
    const forge = open({ GITEA_TOKEN: await gitea.newToken('olga') });
    expect((await forge.check()).warnings).toEqual([expect.stringContaining('no write access')]);
    const { issue, warnings } = await create(['dropped'], forge);
    expect(warnings).toEqual([expect.stringContaining('Gitea dropped the labels dropped')]);
    expect((await forge.updateIssue(issue.number, { labels: ['dropped'] })).warnings).toEqual(
      warnings,
    );
  });
});

it('assigns those whom it can, and takes them off again', async () => {
  const number = await newIssue();
  const { issue, warnings } = await open().assign(number, ['olga', 'Ann', 'nobody', 'bo']);
  expect(issue.assignees.toSorted()).toEqual(['ann', 'bo']);
  expect(warnings).toEqual([expect.stringContaining('olga, nobody')]);
  await open().unassign(number, ['ANN', 'cy']);
  expect((await gitea.issue(number)).assignees).toEqual(['bo']);
  await open().unassign(number, ['bo']);
  expect((await gitea.issue(number)).assignees).toEqual([]);
});

it('says who closed an issue', async () => {
  const number = await newIssue();
  await gitea.as('bo').editIssue(number, { state: 'closed' });
  expect(await open().issue(number)).toMatchObject({ state: 'completed', closedBy: 'bo' });
});

it('keeps one comment up to date, also after a lost reply', async () => {
  const number = await newIssue();
  await open().keepComment(number, 'status', 'One');
  gitea.proxy.inject(/PATCH/, faults.lostReply);
  await expect(open().keepComment(number, 'status', 'Two')).rejects.toBeInstanceOf(TransientError);
  await open().keepComment(number, 'status', 'Two');
  expect(await open().comments(number)).toMatchObject([{ ownKey: 'status', body: 'Two' }]);
  expect(gitea.proxy.seen(/PATCH/)).toHaveLength(1);
});

it('shortens a title once, to what Gitea keeps', async () => {
  for (const title of ['x'.repeat(300), '筝'.repeat(300)]) {
    const number = await newIssue();
    await open().updateIssue(number, { title });
    gitea.proxy.reset();
    await open().updateIssue(number, { title });
    expect(gitea.proxy.seen(/PATCH/)).toEqual([]);
  }
});

it('does not know a team that its account is not in', async () => {
  expect(await open().resolveRoster(['acme/owners'])).toEqual({
    people: [],
    unknown: ['acme/owners'],
  });
});

it('links to files where Gitea shows them', async () => {
  const [{ sha }] = await gitea.commits();
  const markup = (branch?: string) => open(gitea.env, { base_url: gitea.url, branch }).markup;
  const path = 'docs/a b.md';
  for (const url of [
    markup().fileUrl(path),
    markup('main').fileUrl(path),
    markup().fileUrl(path, sha),
  ]) {
    expect(await (await fetch(url)).text(), url).toContain('Kites');
  }
});

it("lets users' text mention nobody and refer to nothing", async () => {
  const [target, number] = [await newIssue(), await newIssue()];
  const words = `@dee closes #${target} and !${target} and acme/docs#${target}`;
  const effects = async () => [
    (await gitea.admin('GET', `issues/${target}/timeline`))?.length ?? 0,
    (await gitea.admin('GET', 'issues?mentioned_by=dee')).length,
  ];
  await open().comment(number, 'text', open().markup.text(words));
  expect(await effects()).toEqual([0, 0]);
  await open().comment(number, 'raw', words);
  expect(await effects()).toEqual([1, 1]);
});

describe('setup', () => {
  const SERVICE = 'http://127.0.0.1:1';
  const wanted = { isStore: true, branch: 'main', webhookUrl: `${SERVICE}/v1/webhooks/gitea` };
  const findingsAs = async (login: string, scopes?: string[]) => {
    const forge = open({ ...gitea.env, GITEA_TOKEN: await gitea.newToken(login, scopes) });
    const findings = await forge.setup(wanted);
    return Object.fromEntries(
      findings.map(({ name, state, detail }) => [name, `${state}: ${detail}`]),
    );
  };

  it('names the scopes and the access that are missing', async () => {
    expect((await findingsAs(BOT)).permissions).toMatch(/^ok/);
    expect((await findingsAs('olga')).permissions).toMatch(
      /^wrong: olga cannot write.*Collaborators/,
    );
    expect((await findingsAs(BOT, ['read:repository', 'read:issue'])).permissions).toMatch(
      /^wrong: The token lacks write:issue, write:repository, read:user, read:organization\./,
    );
  });

  it('checks the webhook, if it may look', async () => {
    const webhook = async () => (await findingsAs('admin-of-acme')).webhook;
    expect((await findingsAs(BOT)).webhook).toMatch(/^unknown: Only an admin/);
    expect((await open({ GITEA_TOKEN: gitea.env.GITEA_TOKEN }).setup(wanted))[1]).toMatchObject({
      state: 'wrong',
      detail: expect.stringContaining('GITEA_WEBHOOK_SECRET is not set'),
    });
    expect(await webhook()).toMatch(/^wrong: The repository has no webhook/);
    onTestFinished(await gitea.sendWebhooksTo(SERVICE, ['issues', 'pull_request_only']));
    expect(await webhook()).toMatch(
      /^wrong: .* tick Pull Request Comment, Pull Request Reviewed, /,
    );
    onTestFinished(await gitea.sendWebhooksTo(SERVICE));
    expect(await webhook()).toMatch(/^ok/);
  });

  it('says whether the check is required', async () => {
    const required = async () => (await findingsAs(BOT))['required check'];
    expect(await required()).toMatch(/^wrong: .*Enable Status Check/);
    await gitea.requireCheck({ allowPushes: true });
    expect(await required()).toBe('ok: plenum is required on main.');
    await gitea.requireCheck();
    expect(await required()).toMatch(/^ok: .*records come as pull requests/);
    await gitea.admin('PATCH', 'branch_protections/main', { status_check_contexts: ['*'] });
    expect(await required()).toMatch(/^wrong/);
  });
});
