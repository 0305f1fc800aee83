import { afterAll, beforeAll, expect, it } from 'vitest';
import { openStore } from '../../../worker/store.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startService, type TestService } from '../../support/service.js';

const WRITES_PER_SECOND = 2;

let github: TestGithub;
let service: TestService;
beforeAll(async () => {
  github = await startGithub();
  const settings = { ...github.config, writes_per_minute: WRITES_PER_SECOND * 60 };
  service = await startService({ config: { store: 'github', github: settings }, env: github.env });
});
afterAll(async () => {
  await service.stop();
  await github.close();
});

it("paces the commits of several workers' stores together", async () => {
  const startedAt = Date.now();
  await Promise.all(
    ['a', 'b', 'c', 'd'].map(async (name) => {
      const store = await openStore(service.context);
      const change = { path: `${name}.md`, revision: null, bytes: Buffer.from(name) };
      await store.onBranch!(name).write([change], 'Write');
    }),
  );
  const writes = github.proxy.seen(/^(POST|PATCH)/);
  expect(writes).toHaveLength(12);
  // Load can only stretch this time, and the limiter lets a few through at its start.
  const seconds = (writes.at(-1)!.at - startedAt) / 1000;
  expect(seconds).toBeGreaterThan(writes.length / WRITES_PER_SECOND / 2);
  const granted = 'WorkflowType = "githubWritePermit" AND ExecutionStatus = "Completed"';
  await expect
    .poll(async () => (await service.temporal.workflow.count(granted)).count)
    .toBeGreaterThan(0);
});
