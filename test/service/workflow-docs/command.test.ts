import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { deriveKites, KITES, OUT, PRD, STYLES } from '../../fixtures/workflow-docs/project.js';
import { runCli } from '../../support/cli.js';
import { tempFolder, type Files } from '../../support/folder.js';
import { inOrder, startModelServer } from '../../support/model-server.js';

function project(files: Files) {
  const folder = tempFolder(files);
  onTestFinished(folder.remove);
  return {
    ...folder,
    plenum: (...args: string[]) => runCli(['workflow-docs', ...args], { cwd: folder.root }),
  };
}

test('it writes the docs without a server, and --check fails once the PRD has changed', async () => {
  const folder = project(KITES);
  const { exitCode, stdout } = await folder.plenum();
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(
      /^4 workflows and 3 questions from .*\n {2}product-docs\/workflows\/workflow\.md\n/,
    ),
  ]);
  expect(readdirSync(folder.root).toSorted()).toEqual(['.prodo', 'brief.md', 'product-docs']);
  expect((await folder.plenum('--check')).exitCode).toBe(0);

  folder.write(PRD, `${KITES[PRD]}\nMore.`);
  const stale = await folder.plenum('--check', '--json');
  expect(stale.exitCode).toBe(1);
  expect(JSON.parse(String(stale.stdout))).toMatchObject({
    status: 'stale',
    reasons: [expect.stringContaining(PRD)],
  });
});

test('--prd may lie outside the project', async () => {
  const folder = project({ 'docs/lockers.md': STYLES.scenarios, 'app/README.md': '' });
  const { stdout } = await folder.plenum('app', '--prd', 'docs/lockers.md', '--json');
  expect(JSON.parse(String(stdout))).toMatchObject({ status: 'generated', workflow_count: 9 });
  expect(folder.read(`app/${OUT}/workflow.md`)).toContain('prd: ../docs/lockers.md');
});

test('a failure is exit 1 with the step to take, and wrong usage is exit 2', async () => {
  const folder = project({});
  expect(await folder.plenum()).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('prodo init'),
  });
  expect((await folder.plenum('--check', '--force')).exitCode).toBe(2);
});

test('it asks the configured model, through a rate limit and a repair', async () => {
  const sound = deriveKites();
  const models = await startModelServer(
    inOrder(
      { fault: 'rate_limit', headers: { 'retry-after': '0' } },
      { json: { ...sound, workflows: sound.workflows.slice(1) } },
      { json: sound },
    ),
  );
  onTestFinished(models.close);
  const config = {
    providers: { local: models.providers.local },
    default_model: 'local/test-model',
  };
  const { stdout, stderr } = await project({ ...KITES, 'plenum.yaml': stringify(config) }).plenum();
  expect(stderr).toContain('Sending the answer back');
  expect(stdout).toMatch(/^4 workflows .* by local\/test-model/);
  expect(models.requests[2].prompt).toContain('F1 (Reserve a kite) is in no workflow');
});
