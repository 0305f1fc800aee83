import { rmSync } from 'node:fs';
import { execaSync } from 'execa';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { buildApp } from '../../../api/app.js';
import { createToken } from '../../../cli/setup/token.js';
import { tokenHash, tokenId } from '../../../config/tokens.js';
import { runCli } from '../../support/cli.js';
import { OAUTH_APP, startGithub } from '../../support/github-emulator.js';
import { startService } from '../../support/service.js';
import { failureOf, visitorOf } from '../../support/visitor.js';

const bearer = (token) => ({ authorization: `Bearer ${token}` });

/** One more API on the service's Temporal, with a data folder of its own. */
async function apiWith(service, dataFolder) {
  const context = { ...service.context, dataDir: service.folder.path(dataFolder) };
  const app = await buildApp(context, pino({ level: 'silent' }));
  onTestFinished(() => app.close());
  return visitorOf(await app.listen({ host: '127.0.0.1', port: 0 }));
}

describe('GitHub, behind a proxy that ends TLS', () => {
  const SITE = 'https://plenum.example.com';
  const headers = { 'x-forwarded-proto': 'https', 'x-forwarded-host': 'plenum.example.com' };
  let github, service, config;

  beforeAll(async () => {
    const callback = `${SITE}/v1/sign-in/callback`;
    github = await startGithub({ teams: { reviewers: ['bo'] }, callback });
    const sign_in = {
      provider: 'github',
      base_url: github.url,
      api_url: github.url,
      client_id: OAUTH_APP.client_id,
      allow: { logins: ['Ann'], groups: ['acme/Reviewers', 'elsewhere'] },
    };
    config = { public_url: SITE, sign_in };
    const env = { SIGN_IN_CLIENT_SECRET: OAUTH_APP.client_secret };
    service = await startService({ config, env, worker: false });
  });
  afterAll(async () => {
    await service?.stop();
    await github?.close();
  });

  /** `more` changes the callback. GitHub names itself in it, which the emulator leaves out. */
  async function signIn(login, more = {}) {
    const visitor = visitorOf(service.url);
    const asked = (await visitor.open('/v1/sign-in?next=/rounds', { headers })).to;
    expect((await visitor.open(asked.href)).status).toBe(200);
    const fields = { ...Object.fromEntries(asked.searchParams), login };
    const { to } = await visitor.submit(`${github.url}/login/oauth/callback`, fields);
    const iss = `${github.url}/login/oauth`;
    const query = new URLSearchParams({ ...Object.fromEntries(to.searchParams), iss, ...more });
    const callback = `${to.pathname}?${query}`;
    return { ...visitor, asked, callback, answer: await visitor.open(callback, { headers }) };
  }

  it.each(['ann', 'bo'])('admits %s once, with a cookie for this host alone', async (login) => {
    const { answer, asked, callback, ...visitor } = await signIn(login);
    expect(asked.searchParams.get('scope')).toBe('read:org');
    expect(answer.to.pathname).toBe('/rounds');
    expect(answer.headers.get('set-cookie')).toMatch(/^__Host-plenum_session.*HttpOnly; Secure/);
    expect(await visitor.login()).toBe(login);
    expect(failureOf(await visitor.open(callback, { headers }))).toBe('expired');
  });

  it.each([
    ['cy', {}, 'not_allowed'],
    ['ann', { code: 'made-up' }, 'provider_refused'],
    ['ann', { iss: 'https://example.com' }, 'provider_refused'],
    ['ann', { state: 'made-up' }, 'expired'],
  ])('refuses %s with %o as %s', async (login, more, failure) => {
    const visitor = await signIn(login, more);
    expect([failureOf(visitor.answer), await visitor.login()]).toEqual([failure, undefined]);
  });

  it('takes no write and no cookie from a sibling subdomain', async () => {
    const ann = await signIn('ann');
    const statusFrom = async (origin) =>
      (await ann.send('POST', '/v1/tokens', { name: 'CLI' }, { ...headers, origin })).status;
    expect(await statusFrom('https://blog.example.com')).toBe(403);
    expect(await statusFrom('http://plenum.example.com')).toBe(403);
    expect(await statusFrom(SITE)).toBe(201);
    const cookie = ann.cookie().replaceAll('__Host-', '');
    expect((await service.get('/v1/me', { ...headers, cookie })).status).toBe(401);
  });

  it('makes no first token, since there is a way in', async () => {
    const options = { workspace: service.folder.root, ifNone: true };
    expect((await createToken('admin', options)).token).toBeNull();
  });

  it('signs nobody in where it could not remember whose a login is', async () => {
    const visitor = await apiWith(service, 'plenum.yaml/unwritable');
    expect(failureOf(await visitor.open('/v1/sign-in', { headers }))).toBe('failed');
  });

  it("admits an organisation's members as soon as the file names it", async () => {
    const sign_in = { ...config.sign_in, allow: { groups: ['acme'] } };
    service.folder.write('plenum.yaml', stringify({ ...config, sign_in }));
    expect(await (await signIn('cy')).login()).toBe('cy');
  });
});

describe('tokens, while serving', () => {
  let service;
  beforeAll(async () => void (service = await startService({ worker: false })));
  afterEach(() => service.folder.write('plenum.yaml', ''));
  afterAll(() => service.stop());

  const create = async (login) =>
    (await createToken(login, { workspace: service.folder.root })).token;
  const loginOf = async (token) => {
    const { body } = await service.get('/v1/me', bearer(token));
    return body.code ?? body.login;
  };
  const plenum = (args, env = {}) => runCli(['token', ...args], { cwd: service.folder.root, env });

  async function signIn(token) {
    const visitor = visitorOf(service.url);
    await visitor.send('POST', '/v1/session', {}, bearer(token));
    return visitor;
  }
  const make = async (token, headers = {}) =>
    (await service.post('/v1/tokens', { name: 'Laptop' }, { ...bearer(token), ...headers })).body;

  it('closes with the first token, and never opens again', async () => {
    expect((await service.post('/v1/tokens', { name: 'A' })).body.code).toBe('no_accounts');
    const token = await create('ann');
    const written = service.folder.read('plenum.yaml');
    for (const [text, login] of [
      [written, 'ann'],
      [`${written}  - [`, 'ann'],
      [`${written}misspelt: 1\n`, 'ann'],
      ['misspelt: 1\n', 'invalid_token'],
      [written, 'ann'],
      ['tokens: [{ login: ann }]', 'invalid_token'],
      [written, 'ann'],
      [undefined, 'invalid_token'],
    ]) {
      if (text) service.folder.write('plenum.yaml', text);
      else rmSync(service.folder.path('plenum.yaml'));
      expect([await loginOf(token), (await service.get('/v1/me')).status]).toEqual([login, 401]);
    }
  });

  it('ends all that was made from a token with it, and keeps the rest of the file', async () => {
    service.folder.write('plenum.yaml', '# Ours\r\ndocs_dir: docs\r\n');
    const bo = await create('bo');
    const before = service.folder.read('plenum.yaml');
    const ann = await create('ann');
    const own = await make(ann);
    const visitors = [await signIn(ann), await signIn(own.token)];
    const logins = async () => [
      ...(await Promise.all(visitors.map((visitor) => visitor.login()))),
      ...(await Promise.all([ann, own.token, bo].map(loginOf))),
    ];
    expect(await logins()).toEqual(['ann', 'ann', 'ann', 'ann', 'bo']);
    const id = tokenId(tokenHash(ann));
    expect((await plenum(['list'])).stdout).toMatch(
      new RegExp(`${id} +ann +plenum.yaml.*\n${own.id}.*Laptop`),
    );
    expect((await service.delete(`/v1/tokens/${id}`, bearer(ann))).body.code).toBe(
      'token_in_config',
    );

    await plenum(['revoke', id]);
    expect(await logins()).toEqual([undefined, undefined, 'invalid_token', 'invalid_token', 'bo']);
    expect(service.folder.read('plenum.yaml')).toBe(before);
  });

  it('lets an own token revoke itself, but make no other', async () => {
    const own = await make(await create('cy'));
    expect((await make(own.token)).code).toBe('token_cannot_make_tokens');
    await plenum(['revoke', own.id, '--mine'], {
      PLENUM_URL: service.url,
      PLENUM_TOKEN: own.token,
    });
    expect(await loginOf(own.token)).toBe('invalid_token');
  });

  it('revokes a token that is given in place of its id, and warns when the last one goes', async () => {
    const token = await create('eve');
    const own = await make(token);
    const env = { PLENUM_URL: service.url, PLENUM_TOKEN: token };
    await plenum(['revoke', own.token, '--mine'], env);
    expect(await loginOf(own.token)).toBe('invalid_token');
    const other = await create('fay');
    expect((await plenum(['revoke', token])).stderr).not.toContain('on trust');
    expect(await loginOf(token)).toBe('invalid_token');
    expect((await plenum(['revoke', other])).stderr).toContain('takes names on trust');
  });

  it('signs in with a token where the data folder cannot be written, and makes none there', async () => {
    const token = await create('gus');
    const visitor = await apiWith(service, 'plenum.yaml/unwritable');
    await visitor.send('POST', '/v1/session', {}, bearer(token));
    expect(await visitor.login()).toBe('gus');
    const { body } = await visitor.send('POST', '/v1/tokens', { name: 'Laptop' });
    expect(body.code).toBe('write_refused');
  });

  it('keeps sign-ins out of git, also in a data folder that was there already', async () => {
    const token = await create('hal');
    service.folder.write('data/notes.txt', '');
    const visitor = await apiWith(service, 'data');
    await visitor.send('POST', '/v1/session', {}, bearer(token));
    expect(await visitor.login()).toBe('hal');
    const git = (...args) => execaSync('git', args, { cwd: service.folder.path('data') }).stdout;
    git('init');
    expect(git('ls-files', '--others', '--exclude-standard')).toBe('notes.txt');
  });

  it('leaves one token after a repeated request, and renews no cookie', async () => {
    const dee = await create('dee');
    const key = { 'idempotency-key': 'once' };
    const tokens = [(await make(dee, key)).token, (await make(dee, key)).token];
    expect(await Promise.all(tokens.map(loginOf))).toEqual(['invalid_token', 'dee']);
    expect((await (await signIn(dee)).send('POST', '/v1/session')).status).toBe(400);
  });
});
