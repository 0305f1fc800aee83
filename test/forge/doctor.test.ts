import { expect, it, onTestFinished } from 'vitest';
import { runCli } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { startGitea } from '../support/gitea.js';

it("has doctor report on Gitea's permissions, webhook and required check", async () => {
  const gitea = await startGitea();
  onTestFinished(gitea.close);
  const kinds = { rfc: { paths: ['text/*.md'], pull_requests: true, stakeholders: ['bo'] } };
  const config = { store: 'gitea', gitea: gitea.config, kinds };
  const folder = tempFolder({ 'plenum.yaml': JSON.stringify(config) });
  onTestFinished(folder.remove);
  const doctor = () => runCli(['doctor'], { cwd: folder.root, env: gitea.env });

  const { exitCode, stdout } = await doctor();
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^ok {4}gitea: acme\/docs as plenum-bot; webhook and polling$/m);
  expect(stdout).toMatch(/^ok {4}gitea permissions/m);
  expect(stdout).toMatch(/^warn {2}gitea webhook: .*\/v1\/webhooks\/gitea/m);
  expect(stdout).toMatch(/^warn {2}gitea required check: .*without approval/m);
  await gitea.requireCheck();
  expect((await doctor()).stdout).toMatch(/^ok {4}gitea required check/m);
});
