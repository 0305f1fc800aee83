import { describe, expect, it, onTestFinished } from 'vitest';
import { createToken } from '../../../cli/setup/token.js';
import { loadConfig } from '../../../config/load.js';
import { tokenHash } from '../../../config/tokens.js';
import { runCli } from '../../support/cli.js';
import { tempFolder } from '../../support/folder.js';
import { startGithubForge } from '../../support/github-forge.js';
import { startGithub } from '../../support/github-emulator.js';

function setUp(files = {}) {
  const folder = tempFolder(files);
  onTestFinished(folder.remove);
  return { folder, plenum: (args, env = {}) => runCli(args, { cwd: folder.root, env }) };
}

describe('plenum init', () => {
  it('writes a config that the doctor accepts, and never overwrites one', async () => {
    const { folder, plenum } = setUp();
    expect((await plenum(['init'])).exitCode).toBe(0);
    expect((await plenum(['doctor'])).exitCode).toBe(0);
    folder.write('plenum.yaml', 'docs_dir: mine');
    expect((await plenum(['init'])).stderr).toContain('exists already');
    expect(folder.read('plenum.yaml')).toBe('docs_dir: mine');
  });
});

describe('plenum doctor', () => {
  it('names each thing that is wrong', async () => {
    const { plenum } = setUp({
      'templates/broken.yaml': 'phases: 7',
      'plenum.yaml': `
        github: { repo: acme/docs, base_url: 'http://127.0.0.1:1' }
        providers: { local: { kind: openai-compatible, base_url: 'http://127.0.0.1:1/v1' } }
        default_model: local/small
        participants: { linter: { kind: command, command: [no-such-linter] } }`,
    });
    const env = {
      TEMPORAL_ADDRESS: '127.0.0.1:1',
      GITHUB_TOKEN: 'test-token',
      SMTP_URL: '127.0.0.1:1',
    };
    const { exitCode, stdout } = await plenum(['doctor', '--json'], env);
    const failed = JSON.parse(stdout).checks.filter(({ ok }) => !ok);
    expect([exitCode, failed.map(({ name }) => name)]).toEqual([
      1,
      [
        'temporal',
        'github',
        'notifications',
        'templates',
        'participant linter',
        'model local/small',
      ],
    ]);
  });

  it.each([
    ['main', 0],
    ['mian', 1],
  ])('reads the branch %s of the GitHub store', async (branch, exitCode) => {
    const github = await startGithub();
    onTestFinished(github.close);
    const config = { store: 'github', github: { ...github.config, branch } };
    const { plenum } = setUp({ 'plenum.yaml': JSON.stringify(config) });
    const result = await plenum(['doctor'], github.env);
    expect([result.exitCode, /^FAIL.*mian/m.test(result.stdout)]).toEqual([
      exitCode,
      exitCode === 1,
    ]);
  });

  it('warns of a rule that its people cannot meet, and of an agent that does not exist', async () => {
    const kind = (name, stakeholders, signoff, agents = []) => [
      name,
      { paths: [`${name}/*.md`], stakeholders, signoff, agents },
    ];
    const two = { type: 'count', minimum_approvals: 2 };
    const kinds = Object.fromEntries([
      kind('few', ['bo'], two, ['pragmatic']),
      kind('enough', ['bo', 'cy'], two, ['AI-Pragmatist']),
      kind('team', ['acme/core'], two),
      kind('group', [], { type: 'groups', groups: [{ from: ['bo', 'cy'], count: 3 }] }),
    ]);
    const { stdout } = await setUp({ 'plenum.yaml': JSON.stringify({ kinds }) }).plenum(['doctor']);
    expect(stdout.match(/The rule for \w+(?= .*cannot be met)|There is no agent "\S+"/g)).toEqual([
      'The rule for few',
      'The rule for group',
      'There is no agent "pragmatic"',
    ]);
    expect(stdout).toContain('all who may give one (bo). 1 of 1 approve; the rule needs 2.');
    expect(stdout).toContain('Approvals: 2 of 3 from bo or cy.');
  });

  describe('with pull requests', () => {
    async function doctor(github, rfc = {}) {
      const kinds = { rfc: { paths: ['text/*.md'], pull_requests: true, ...rfc } };
      const config = {
        store: 'github',
        github: github.config,
        public_url: 'http://127.0.0.1:1',
        kinds,
      };
      return setUp({ 'plenum.yaml': JSON.stringify(config) }).plenum(['doctor'], github.env);
    }

    it('says how to mend the webhook, the check and a kind that nobody could approve', async () => {
      const github = await startGithubForge();
      onTestFinished(github.close);
      const before = await doctor(github);
      expect(before.exitCode).toBe(0);
      expect(before.stdout).toMatch(
        /^warn {2}github webhook: .*add a webhook to http:\/\/127.0.0.1:1\/v1\/webhooks\/github/m,
      );
      expect(before.stdout).toMatch(
        /^warn {2}github required check: .*Require the status check plenum/m,
      );
      expect(before.stdout).toMatch(
        /^warn {2}policy: .*nobody could approve one that changes text\/new.md/m,
      );
      expect((await doctor(github, { stakeholders: ['bo'] })).stdout).not.toContain('nobody could');

      await github.requireCheck();
      await github.writeFile('CODEOWNERS', '/text/ @bo');
      const after = await doctor(github);
      expect(after.stdout).toMatch(/^ok {4}github required check: main requires plenum/m);
      expect(after.stdout).not.toContain('nobody could');

      await github.writeFile('CODEOWNERS', '/text/ @acme/hidden');
      await github.writeFile('text/0001-kites.md', '# Kites');
      expect((await doctor(github)).stdout).toMatch(
        /^warn {2}policy: .*stand for nobody: acme\/hidden/m,
      );
      expect((await doctor(github, { pull_requests: false })).stdout).not.toContain(
        'required check',
      );
    });

    it('fails without the permissions', async () => {
      const github = await startGithubForge();
      onTestFinished(github.close);
      const withoutScope = async (_, forward) => ({
        ...(await forward()),
        headers: { 'x-oauth-scopes': 'gist' },
      });
      github.proxy.inject(/GET \/repos\/acme\/docs$/, withoutScope, Infinity);
      const { exitCode, stdout } = await doctor(github);
      expect([exitCode, stdout]).toEqual([
        1,
        expect.stringMatching(/^FAIL {2}github permissions: .*scope repo/m),
      ]);
    });
  });

  it('names an unknown key', async () => {
    const { exitCode, stdout } = await setUp({ 'plenum.yaml': 'admin: [ann]' }).plenum(['doctor']);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('unknown key "admin"')]);
  });
});

describe('plenum token create', () => {
  it.each([
    ['no config', {}],
    ['an empty key', { 'plenum.yaml': 'tokens:\n' }],
    ['comments alone', { 'plenum.yaml': '# Ours\n' }],
    ['`---` and a comment', { 'plenum.yaml': '---\n# Ours' }],
    ['`---` around the keys', { 'plenum.yaml': '---\ndocs_dir: specs\n---\n' }],
    ['`---` around nothing', { 'plenum.yaml': '---\n---\n' }],
  ])('stores hashes only, given %s', async (_name, files) => {
    const { folder, plenum } = setUp(files);
    const created = [];
    for (const login of ['ann', 'bo']) {
      created.push(JSON.parse((await plenum(['token', 'create', login])).stdout));
    }
    expect((await loadConfig(folder.root)).tokens).toEqual(
      created.map(({ login, token }) => ({ login, hash: tokenHash(token) })),
    );
    expect(folder.read('plenum.yaml')).not.toContain(created[0].token);
  });

  it('keeps every token of several made at once', async () => {
    const { folder } = setUp();
    const logins = ['ann', 'bo', 'cy'];
    await Promise.all(logins.map((login) => createToken(login, { workspace: folder.root })));
    expect((await loadConfig(folder.root)).tokens.map(({ login }) => login).sort()).toEqual(logins);
  });

  it("keeps the config's comments, BOM and line ends", async () => {
    const before = '\uFEFF# Ours\r\ndocs_dir: specs # not docs\r\n';
    const { folder, plenum } = setUp({ 'plenum.yaml': before });
    await plenum(['token', 'create', 'ann']);
    expect(folder.read('plenum.yaml')).toMatch(`${before}tokens:\r\n`);
  });

  it("changes nothing for an agent's name, or with --if-none once there is a token", async () => {
    const { folder, plenum } = setUp();
    await plenum(['token', 'create', '--if-none', 'ann']);
    const before = folder.contents();
    expect((await plenum(['token', 'create', 'security'])).stderr).toContain("an agent's name");
    const again = await plenum(['token', 'create', '--if-none', 'ann']);
    expect([again.exitCode, JSON.parse(again.stdout).token]).toEqual([0, null]);
    expect(folder.contents()).toEqual(before);
  });
});

it.each([[['nonsense']], [['serve', '--port', 'x']], [['token', 'create']]])(
  'exits with 2 for the wrong usage %j',
  async (args) => expect(await runCli(args)).toMatchObject({ exitCode: 2, stdout: '' }),
);
