import { globSync } from 'tinyglobby';
import getPort from 'get-port';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { forgetAccount } from '../../cli/setup/access.js';
import { probeSignIn } from '../../cli/setup/sign-in-checks.js';
import { spawnPlenum } from '../support/cli.js';
import { registerWithGitea } from '../support/gitea-sign-in.js';
import { PASSWORD, startGitea } from '../support/gitea.js';
import { startService } from '../support/service.js';
import { failureOf, visitorOf } from '../support/visitor.js';

const DAY = 86_400_000;
const allow = { logins: ['ann'], groups: ['Acme/Reviewers'] };
let gitea, service, config;

beforeAll(async () => {
  gitea = await startGitea({
    users: ['ann', 'mallory'],
    teams: { reviewers: ['bo', 'cy', 'dee', 'eve', 'boss', 'architect', 'annie'] },
  });
  const port = await getPort({ host: '127.0.0.1' });
  const app = await registerWithGitea(gitea, `http://127.0.0.1:${port}`, allow);
  config = { ...app.config, admins: ['boss'], people: { ann: { aliases: ['Annie'] } } };
  const files = { 'a.md': '# A\n' };
  service = await startService({ config, env: app.env, files, port, worker: false });
});
afterEach(() => {
  vi.useRealTimers();
  service.folder.write('plenum.yaml', stringify(config));
});
afterAll(async () => {
  await service?.stop();
  await gitea?.close();
});

function fieldsOf(page) {
  const inputs = page.matchAll(/<input type="hidden" name="(\w+)" value="([^"]*)"/g);
  return Object.fromEntries([...inputs].map(([, name, value]) => [name, value]));
}

/** Goes through Gitea's login and consent forms, as far as the address that leads back. */
async function reachCallback(login, { site = service.url, next = '/', granted = 'true' } = {}) {
  const visitor = visitorOf(site);
  const asked = (await visitor.open(`/v1/sign-in?${new URLSearchParams({ next })}`)).to;
  const form = fieldsOf((await visitor.open(`${gitea.url}/user/login`)).body);
  await visitor.submit(`${gitea.url}/user/login`, {
    ...form,
    user_name: login,
    password: PASSWORD,
  });
  let answer = await visitor.open(asked.href);
  if (answer.status === 200) {
    const consent = { ...fieldsOf(answer.body), granted };
    answer = await visitor.submit(`${gitea.url}/login/oauth/grant`, consent);
  }
  return { visitor, asked, callback: answer.to };
}

async function signIn(login, options?) {
  const { visitor, callback, asked } = await reachCallback(login, options);
  const answer = await visitor.open(callback.href);
  return { ...visitor, asked, callback, answer, failure: failureOf(answer) };
}

const makeToken = async (visitor) =>
  (await visitor.send('POST', '/v1/tokens', { name: 'CLI' })).body;
const meWith = async ({ token }) =>
  (await service.get('/v1/me', { authorization: `Bearer ${token}` })).body;

it('signs in with PKCE, a state and a nonce, and comes back to the page', async () => {
  const ann = await signIn('ann', { next: '/decisions?q=kites#top' });
  expect(Object.fromEntries(ann.asked.searchParams)).toMatchObject({
    code_challenge_method: 'S256',
    state: expect.stringMatching(/.{43}/),
    nonce: expect.stringMatching(/.{43}/),
  });
  expect(ann.answer.to.href).toBe(`${service.url}/decisions?q=kites#top`);
  expect(ann.answer.headers.get('set-cookie')).toMatch(/^plenum_session.*HttpOnly; SameSite=Lax/);
  expect(await ann.login()).toBe('ann');
  expect((await ann.open('/v1/files/a.md')).body).toBe('# A\n');
});

it.each([
  ['mallory', 'not_allowed'],
  ['boss', 'admin_not_listed'],
  ['architect', 'name_reserved'],
  ['annie', 'name_reserved'],
])('refuses %s as %s', async (login, failure) => {
  const visitor = await signIn(login);
  expect([visitor.failure, await visitor.login()]).toEqual([failure, undefined]);
  const page = await visitor.open(visitor.answer.to.href);
  expect(page.headers.get('content-type')).toContain('text/html');
});

it('says that the person cancelled', async () => {
  expect((await signIn('eve', { granted: 'false' })).failure).toBe('cancelled');
});

it('takes a callback once, in time, and only in the browser that began it', async () => {
  const { visitor, callback } = await reachCallback('bo');
  const other = visitorOf(service.url);
  await other.open('/v1/sign-in');
  expect(failureOf(await other.open(callback.href))).toBe('expired');

  const headers = { cookie: visitor.cookie() };
  const both = await Promise.all([1, 2].map(() => other.open(callback.href, { headers })));
  expect(both.map(failureOf).sort()).toEqual(['expired', undefined]);
  expect(failureOf(await visitor.open(callback.href))).toBe('expired');
  expect(await visitor.login()).toBeUndefined();

  const late = await reachCallback('bo');
  vi.setSystemTime(Date.now() + 16 * 60_000);
  expect(failureOf(await late.visitor.open(late.callback.href))).toBe('expired');
});

it("refuses another attempt's code", async () => {
  const [bo, cy] = [await reachCallback('bo'), await reachCallback('cy')];
  cy.callback.searchParams.set('code', bo.callback.searchParams.get('code'));
  expect(failureOf(await cy.visitor.open(cy.callback.href))).toBe('provider_refused');
  expect(await cy.visitor.login()).toBeUndefined();
});

it('refuses a forged cookie, and one that has signed out', async () => {
  const bo = await signIn('bo');
  const [name, value] = [...bo.jar].find(([key]) => key.startsWith('plenum_session'));
  const { token } = await makeToken(bo);
  const statusWith = async (text) =>
    (await service.get('/v1/me', { cookie: `${name}=${text}` })).status;
  for (const forged of ['bo', `${value}A`, value.slice(1), token]) {
    expect(await statusWith(forged)).toBe(401);
  }
  expect((await meWith({ token: value })).code).toBe('invalid_token');
  expect(await statusWith(value)).toBe(200);
  await bo.send('DELETE', '/v1/session');
  expect(await statusWith(value)).toBe(401);
});

it('refuses a write from any other page', async () => {
  const ann = await signIn('ann');
  for (const headers of [
    { origin: 'https://example.com', 'sec-fetch-site': 'cross-site' },
    { origin: gitea.url, 'sec-fetch-site': 'same-site' },
    { origin: gitea.url },
    { origin: 'null' },
    {},
  ]) {
    for (const [method, path] of [
      ['POST', '/v1/tokens'],
      ['POST', '/v1/discussions'],
      ['DELETE', '/v1/session'],
    ]) {
      const { status, body } = await ann.send(method, path, { name: 'Planted' }, headers);
      expect([status, body.code]).toEqual([403, 'cross_site_request']);
    }
  }
  expect((await ann.open('/v1/tokens')).body.items).toEqual([]);
});

it("refuses a revoked token, and lets nobody revoke another's", async () => {
  const [bo, cy] = [await signIn('bo'), await signIn('cy')];
  const made = await makeToken(cy);
  expect((await bo.send('DELETE', `/v1/tokens/${made.id}`)).status).toBe(404);
  expect((await meWith(made)).login).toBe('cy');
  await cy.send('DELETE', `/v1/tokens/${made.id}`);
  expect((await meWith(made)).code).toBe('invalid_token');
});

it('ends the cookie and the tokens of someone who is taken off the list', async () => {
  const bo = await signIn('bo');
  const made = await makeToken(bo);
  for (const left of [{ logins: ['ann'] }, {}]) {
    const sign_in = { ...config.sign_in, allow: left };
    service.folder.write('plenum.yaml', stringify({ ...config, sign_in }));
    expect(await bo.login()).toBeUndefined();
    expect((await meWith(made)).detail).toBe('bo is no longer allowed to use this Plenum.');
  }
});

it('ends them too once a sign-in shows that the person has left the team', async () => {
  const dee = await signIn('dee');
  const made = await makeToken(dee);
  const team = (await gitea.admin('GET', '/orgs/acme/teams')).find(
    ({ name }) => name === 'reviewers',
  );
  await gitea.admin('DELETE', `/teams/${team.id}/members/dee`);
  expect((await signIn('dee')).failure).toBe('not_allowed');
  expect([await dee.login(), (await meWith(made)).code]).toEqual([undefined, 'invalid_token']);
});

it('lets a cookie expire, and pauses the tokens of someone who stays away', async () => {
  const bo = await signIn('bo');
  const made = await makeToken(bo);
  const start = Date.now();
  vi.setSystemTime(start + 8 * DAY);
  expect([await bo.login(), (await meWith(made)).login]).toEqual([undefined, 'bo']);
  vi.setSystemTime(start + 31 * DAY);
  expect((await meWith(made)).detail).toContain('has not signed in for some time');
});

it('keeps a login for the account that had it first, until that is forgotten', async () => {
  const rename = (from, to) =>
    gitea.call('site-admin', 'POST', `/admin/users/${from}/rename`, { new_username: to });
  const made = await makeToken(await signIn('cy'));
  await rename('cy', 'cyrus');
  await rename('eve', 'CY');
  expect((await signIn('CY')).failure).toBe('login_taken');
  expect(await (await signIn('cyrus')).login()).toBe('cy');

  await forgetAccount('cy', { workspace: service.folder.root });
  expect(await (await signIn('CY')).login()).toBe('CY');
  expect((await meWith(made)).code).toBe('invalid_token');
});

async function startApi(args, env) {
  const api = await spawnPlenum(['api', '--workspace', service.folder.root, ...args], {
    env: { ...service.processEnv, ...env, PLENUM_LOG_LEVEL: 'trace' },
  });
  onTestFinished(async () => void (await api.stop()));
  return api;
}

it('shares attempts and cookies with a new process, which logs and stores no secret', async () => {
  const { visitor, callback } = await reachCallback('bo');
  const before = await signIn('ann');
  const api = await startApi(['--port', '0'], {});
  expect((await before.open(`${api.url}/v1/me`)).body.login).toBe('ann');
  await visitor.open(api.url + callback.pathname + callback.search);
  const { token } = (await visitor.send('POST', `${api.url}/v1/tokens`, { name: 'CLI' })).body;
  expect(await visitor.login()).toBe('bo');

  const files = globSync('.plenum/access/*', { cwd: service.folder.root, dot: true });
  const kept = [(await api.stop()).stderr, ...files.map(service.folder.read)].join();
  expect(kept).toMatch(/Signed in.*CREATE TABLE/s);
  const cookies = [...visitor.jar].filter(([name]) => name.startsWith('plenum_'));
  for (const secret of [
    ...callback.searchParams.values(),
    ...cookies.map(([, value]) => value),
    token,
    service.processEnv.SIGN_IN_CLIENT_SECRET,
  ]) {
    expect(kept).not.toContain(secret);
  }
});

it('signs in through plain OpenID Connect by verified address, and says when it is down', async () => {
  const port = await getPort({ host: '127.0.0.1' });
  const site = `http://127.0.0.1:${port}`;
  const app = await registerWithGitea(gitea, site, {});
  const sign_in = {
    provider: 'oidc',
    issuer: gitea.url,
    client_id: app.config.sign_in.client_id,
    allow: { logins: ['ann-lee'], groups: ['acme:reviewers'] },
  };
  const people = { 'ann-lee': { email: 'Ann@example.com' } };
  service.folder.write('oidc.yaml', stringify({ public_url: site, sign_in, people }));
  await startApi(['--port', String(port), '--config', service.folder.path('oidc.yaml')], app.env);
  expect(await (await signIn('ann', { site })).login()).toBe('ann-lee');
  expect(await (await signIn('bo', { site })).login()).toBe('bo@example.com');
  expect((await signIn('mallory', { site })).failure).toBe('not_allowed');

  const probe = () => probeSignIn(service.context.config, service.processEnv);
  expect(await probe()).toContain(`${service.url}/v1/sign-in/callback`);
  const { visitor, callback } = await reachCallback('bo', { site });
  await gitea.close();
  gitea = undefined;
  expect(failureOf(await visitor.open(callback.href))).toBe('provider_down');
  expect(failureOf(await visitor.open('/v1/sign-in'))).toBe('provider_down');
  await expect(probe()).rejects.toThrow('gives no OpenID Connect metadata');
});
