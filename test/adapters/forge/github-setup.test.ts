import { generateKeyPairSync } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { GithubForge } from '../../../adapters/forge/github/forge.js';
import { answer } from '../../support/fault-proxy.js';
import { startGithub, type TestGithub, WEBHOOK_SECRET } from '../../support/github-emulator.js';

const URL = 'https://plenum.example/v1/webhooks/github';
const EVENTS = [
  'issues',
  'issue_comment',
  'pull_request',
  'pull_request_review',
  'pull_request_review_comment',
];
const REPOSITORY = /GET \/repos\/acme\/docs$/;
const appKey = generateKeyPairSync('rsa', { modulusLength: 2048 })
  .privateKey.export({ type: 'pkcs1', format: 'pem' })
  .toString();
const APP = {
  GITHUB_APP_ID: '7',
  GITHUB_APP_PRIVATE_KEY: appKey,
  GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET,
};

let github: TestGithub;
beforeAll(async () => void (github = await startGithub({ appKey })));
beforeEach(() => github.proxy.reset());
afterAll(() => github.close());

const give = (route: RegExp, body: unknown) =>
  github.proxy.inject(route, () => ({ status: 200, body }), Infinity);
const amend = (route: RegExp, more: object, headers = {}) =>
  github.proxy.inject(
    route,
    async (_, forward) => ({
      status: 200,
      headers,
      body: { ...((await forward()).body as object), ...more },
    }),
    Infinity,
  );

/** The finding as one line. */
async function found(name: string, env: Record<string, string> = github.env, wanted = {}) {
  const forge = new GithubForge(github.config, env);
  const findings = await forge.setup({ isStore: true, branch: 'main', webhookUrl: URL, ...wanted });
  expect(github.proxy.seen(/^(?!GET|POST .*access_tokens)/)).toEqual([]);
  const finding = findings.find((one) => one.name === name);
  return finding && `${finding.state}: ${finding.detail}`;
}

describe('permissions', () => {
  it('names those that an App lacks for what is wanted', async () => {
    expect(await found('permissions', APP)).toMatch(/^ok/);
    amend(/installation$/, { permissions: { issues: 'write', contents: 'read' } });
    expect(await found('permissions', APP)).toMatch(
      /^wrong.*Contents, Pull requests, Commit statuses\./,
    );
    expect(await found('permissions', APP, { isStore: false, branch: undefined })).toMatch(/^ok/);
  });

  it.each([
    [{}, undefined, /^unknown.*Issues, Contents, Pull requests, Commit statuses/],
    [{ private: true }, 'read:org, repo', /^ok/],
    [{ private: false }, 'public_repo', /^ok/],
    [{ private: true }, 'public_repo', /^wrong.*scope repo/],
    [{}, '', /^wrong.*scope repo/],
    [{ permissions: { pull: true, push: false } }, 'repo', /^wrong.*Write role/],
  ])('judges a token on %o with the scopes %s', async (repository, scopes, expected) => {
    amend(REPOSITORY, repository, scopes === undefined ? {} : { 'x-oauth-scopes': scopes });
    expect(await found('permissions')).toMatch(expected);
  });
});

describe('the webhook', () => {
  const hook = { active: true, events: EVENTS, config: { url: URL } };

  it.each([
    [{}, /^ok/],
    [{ events: ['*'] }, /^ok/],
    [{ events: EVENTS.slice(0, 4) }, /^wrong.*not send pull_request_review_comment\./],
    [{ active: false }, /^wrong.*turned off/],
    [{ config: { url: 'https://other.example/v1/webhooks/github' } }, /^wrong.*no webhook/],
    [{ last_response: { code: 401 } }, /^wrong.*got 401/],
  ])('judges one with %o', async (changes, expected) => {
    give(/hooks$/, [{ ...hook, ...changes }]);
    expect(await found('webhook')).toMatch(expected);
  });

  it("finds the emulator's own by its path, and asks for a secret first", async () => {
    const remove = await github.sendWebhooksTo('http://127.0.0.1:1');
    const forIssues = { branch: undefined, webhookUrl: undefined };
    expect(await found('webhook', github.env, forIssues)).toMatch(/^ok/);
    expect(await found('webhook', { ...github.env, GITHUB_WEBHOOK_SECRET: '' }, forIssues)).toMatch(
      /^wrong.*not set/,
    );
    await remove();
  });

  it("does not guess where it may not look, and takes an App's own", async () => {
    github.proxy.inject(/hooks$/, answer(403), Infinity);
    expect(await found('webhook', APP)).toMatch(/^unknown/);
    give(/app\/hook\/config$/, { url: URL });
    amend(/installation$/, { events: EVENTS });
    expect(await found('webhook', APP)).toMatch(/^ok/);
    give(/rules\/branches/, [{ type: 'merge_queue' }]);
    expect(await found('webhook', APP)).toMatch(/^wrong.*not send merge_group/);
  });
});

describe('the required check', () => {
  it.each([
    [{ context: 'ci' }, false, /^wrong.*without approval/],
    [{ context: 'plenum' }, false, /^ok.*Anyone with write access.*run Plenum as an App/],
    [{ context: 'plenum', integration_id: 7 }, true, /^ok.*from the App alone/],
    [{ context: 'plenum', integration_id: 8 }, true, /^wrong.*id 8/],
    [{ context: 'plenum', integration_id: 7 }, false, /^wrong.*id 7/],
  ])('judges a ruleset with %o (App: %s)', async (check, isApp, expected) => {
    give(/rules\/branches/, [
      { type: 'required_status_checks', parameters: { required_status_checks: [check] } },
    ]);
    expect(await found('required check', isApp ? APP : github.env)).toMatch(expected);
  });

  it('reads a branch protection rule, and is asked only for pull requests', async () => {
    expect(await found('required check')).toMatch(/^wrong/);
    await github.admin('PUT', 'branches/main/protection', {
      required_status_checks: { strict: false, contexts: ['plenum'] },
    });
    expect(await found('required check')).toMatch(/^ok/);
    expect(await found('required check', github.env, { branch: undefined })).toBeUndefined();
    github.proxy.inject(/branches/, answer(403), Infinity);
    expect(await found('required check')).toMatch(/^unknown/);
  });
});
